#pragma once

#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/number/ThreadSum.hpp>

namespace ReduceX::Impl::Host {

/// One thread's exact sum of one component, fed a batch at a time.
template <class T>
class BatchSum {
 public:
  explicit BatchSum(InstructionSet set = best_instruction_set()) : m_set(set) {}

  /// Pads `terms` with zeros, so it needs room up to a multiple of `batch_granule`.
  void add(T* terms, std::size_t count);
  void add(const ThreadSum<FixedFormat<T>>& sum) { sum.add_to(m_total); }

  FixedPoint<FixedFormat<T>>& total();

 private:
  void empty_buckets();

  Buckets m_buckets{};
  FixedPoint<FixedFormat<T>> m_total;
  InstructionSet m_set;
  std::size_t m_bucketed = 0;
};

extern template class BatchSum<float>;
extern template class BatchSum<double>;

/// A BatchSum of products.
template <class T>
class ProductBatchSum {
 public:
  explicit ProductBatchSum(InstructionSet set = best_instruction_set())
      : m_pieces(set), m_set(set) {}

  /// Any number of products a[i] * b[i].
  void add(const T* a, const T* b, std::size_t count);
  void add(const ThreadSum<FixedFormat<T, 2>>& sum) { sum.add_to(m_total); }

  FixedPoint<FixedFormat<T, 2>>& total();

 private:
  void add_batch(const T* a, const T* b, std::size_t count);

  BatchSum<double> m_pieces;
  FixedPoint<FixedFormat<T, 2>> m_total;
  InstructionSet m_set;
};

extern template class ProductBatchSum<float>;
extern template class ProductBatchSum<double>;

template <class Fixed>
using BatchSumOf = std::conditional_t<Fixed::of_products, ProductBatchSum<typename Fixed::Scalar>,
                                      BatchSum<typename Fixed::Scalar>>;

/// Room for `Length` terms on their way to a BatchSum, with the factors of products apart.
template <class Fixed, std::size_t Length = max_batch>
struct Batches {
  alignas(64) typename Fixed::Scalar factor[Fixed::of_products ? 2 : 1][Length];

  REDUCEX_IMPL_INLINED void put(std::size_t k, typename Fixed::Scalar term) { factor[0][k] = term; }
  REDUCEX_IMPL_INLINED void put(std::size_t k, Factors<typename Fixed::Scalar> term) {
    factor[0][k] = term.a, factor[1][k] = term.b;
  }
  void add_to(BatchSumOf<Fixed>& sum, std::size_t first, std::size_t count) {
    if constexpr (Fixed::of_products)
      sum.add(factor[0] + first, factor[1] + first, count);
    else
      sum.add(factor[0] + first, count);
  }
};

}  // namespace ReduceX::Impl::Host
