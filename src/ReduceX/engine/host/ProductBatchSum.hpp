#pragma once

#include <ReduceX/engine/host/BatchSum.hpp>

namespace ReduceX::Impl::Host {

/// A BatchSum of products.
template <class T>
class ProductBatchSum {
 public:
  explicit ProductBatchSum(InstructionSet set = best_instruction_set());

  /// Any number of products a[i] * b[i].
  void add(const T* a, const T* b, std::size_t count);
  void add(const FixedPoint<Span<T, 2>>& sum) { m_total.add(sum); }

  FixedPoint<Span<T, 2>>& total();

 private:
  void add_batch(const T* a, const T* b, std::size_t count);

  BatchSum<double> m_pieces;
  FixedPoint<Span<T, 2>> m_total;
  const BatchKernels::Of<T>* m_kernels;
};

extern template class ProductBatchSum<float>;
extern template class ProductBatchSum<double>;

template <class Span>
using BatchSumOf = std::conditional_t<Span::of_products, ProductBatchSum<typename Span::Scalar>,
                                      BatchSum<typename Span::Scalar>>;

}  // namespace ReduceX::Impl::Host
