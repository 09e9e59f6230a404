#pragma once

#include <ReduceX/engine/host/BatchKernel.hpp>
#include <ReduceX/exact/FixedPoint.hpp>
#include <vector>

namespace ReduceX::Impl::Host {

/// The variants that this processor can run, the fastest last.
std::vector<const Variant*> runnable_variants();
const Variant& fastest_variant();

/// One thread's exact sum of one component, fed a batch at a time.
template <class T>
class BatchSum {
 public:
  explicit BatchSum(const Variant& variant = fastest_variant());

  /// Pads `terms` with zeros, so it needs room up to a multiple of `batch_granule`.
  void add(T* terms, std::size_t count);

  FixedPoint<Span<T>>& total();

 private:
  void add_specials(const T* terms, std::size_t count);
  void empty_bins();

  Bins m_bins{};
  FixedPoint<Span<T>> m_total;
  BatchKernel<T> m_kernel;
  std::size_t m_binned = 0;
};

extern template class BatchSum<float>;
extern template class BatchSum<double>;

}  // namespace ReduceX::Impl::Host
