#pragma once

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Host {

template <class T>
const BatchKernels::Of<T>& batch_kernels(InstructionSet set) {
  if constexpr (std::is_same_v<T, float>) {
    return kernels_for<BatchKernels>(set).floats;
  } else {
    return kernels_for<BatchKernels>(set).doubles;
  }
}

template <class Fixed>
void add_slices(FixedPoint<Fixed>& sum, const Slices& slices) {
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
  void add(const ThreadSum<FixedFormat<T>>& sum) { sum.add_to(m_total); }

  FixedPoint<FixedFormat<T>>& total();

 private:
  void add_specials(const T* terms, std::size_t count);
  void empty_buckets();

  Buckets m_buckets{};
  FixedPoint<FixedFormat<T>> m_total;
  const BatchKernels::Of<T>* m_kernels;
  std::size_t m_bucketed = 0;
};

extern template class BatchSum<float>;
extern template class BatchSum<double>;

/// A BatchSum of products.
template <class T>
class ProductBatchSum {
 public:
  explicit ProductBatchSum(InstructionSet set = best_instruction_set());

  /// Any number of products a[i] * b[i].
  void add(const T* a, const T* b, std::size_t count);
  void add(const ThreadSum<FixedFormat<T, 2>>& sum) { sum.add_to(m_total); }

  FixedPoint<FixedFormat<T, 2>>& total();

 private:
  void add_batch(const T* a, const T* b, std::size_t count);

  BatchSum<double> m_pieces;
  FixedPoint<FixedFormat<T, 2>> m_total;
  const BatchKernels::Of<T>* m_kernels;
};

extern template class ProductBatchSum<float>;
extern template class ProductBatchSum<double>;

template <class Fixed>
using BatchSumOf = std::conditional_t<Fixed::of_products, ProductBatchSum<typename Fixed::Scalar>,
                                      BatchSum<typename Fixed::Scalar>>;

}  // namespace ReduceX::Impl::Host
