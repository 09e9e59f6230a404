#pragma once

#include <ReduceX/engine/host/BatchKernel.hpp>
#include <ReduceX/exact/FixedPoint.hpp>

namespace ReduceX::Impl::Host {

template <class T>
const BatchKernels::Of<T>& batch_kernels(InstructionSet set) {
  if constexpr (std::is_same_v<T, float>) {
    return kernels_for<BatchKernels>(set).floats;
  } else {
    return kernels_for<BatchKernels>(set).doubles;
  }
}

template <class Span>
void add_slices(FixedPoint<Span>& sum, const Slices& slices) {
  for (int k = 0; k < slices.count; ++k)
    sum.add_scaled(slices.total[k], slices.position + static_cast<unsigned>(k * Slices::stride));
}

/// One thread's exact sum of one component, fed a batch at a time.
template <class T>
class BatchSum {
 public:
  explicit BatchSum(InstructionSet set = best_instruction_set());

  /// Pads `terms` with zeros, so it needs room up to a multiple of `batch_granule`.
  void add(T* terms, std::size_t count);
  void add(const FixedPoint<Span<T>>& sum) { m_total.add(sum); }

  FixedPoint<Span<T>>& total();

 private:
  void add_specials(const T* terms, std::size_t count);
  void empty_bins();

  Bins m_bins{};
  FixedPoint<Span<T>> m_total;
  const BatchKernels::Of<T>* m_kernels;
  std::size_t m_binned = 0;
};

extern template class BatchSum<float>;
extern template class BatchSum<double>;

}  // namespace ReduceX::Impl::Host
