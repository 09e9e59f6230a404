#pragma once

// The two problems of segmented_sum: see Segments.hpp.

#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/reducer/ProductAccumulator.hpp>

namespace ReduceX::Impl::Segmented {

template <class T>
struct SegmentSums {
  static constexpr bool is_checked = true;

  Segments where;
  T* sums;
  std::uint64_t sum_stride;

  REDUCEX_IMPL_FORCEINLINE const Segments& segments() const { return where; }
  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t s, T sum) const { sums[s * sum_stride] = sum; }
};

template <class T>
struct ArrayProblem : SegmentSums<T> {
  using Fixed = FixedFormat<T>;
  static constexpr bool can_reread = true, accumulates = false;

  const T* terms;  ///< Term `where.first`.
  std::uint64_t term_stride;

  template <class Rest = Ignore>
  REDUCEX_IMPL_FORCEINLINE const T& term(std::uint64_t i, const Rest& /*rest*/ = {}) const {
    return terms[(i - this->where.first) * term_stride];
  }
};

/// Lists of one length that begin `pitch` terms apart. It has only what `round_lists` needs.
template <class FixedType>
struct EvenLists {
  using Fixed = FixedType;
  struct Offsets {
    std::uint64_t pitch;
    REDUCEX_IMPL_FORCEINLINE std::uint64_t operator[](std::uint64_t s) const { return s * pitch; }
  } offsets;
  std::uint64_t each;  ///< The terms of a list.
  const typename Fixed::Value* terms;
  typename Fixed::Scalar* sums;

  REDUCEX_IMPL_FORCEINLINE const EvenLists& segments() const { return *this; }
  REDUCEX_IMPL_FORCEINLINE std::uint64_t length(std::uint64_t /*s*/) const { return each; }
  REDUCEX_IMPL_FORCEINLINE const auto& term(std::uint64_t i) const { return terms[i]; }
  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t s, typename Fixed::Scalar sum) const {
    sums[s] = sum;
  }
};

/// The functor takes an `Index`, and a `Sum&` that is a number or an accumulator.
template <class F, class Index, class Sum>
struct FunctorProblem : SegmentSums<typename FixedOf<Sum>::Scalar> {
  using Fixed = FixedOf<Sum>;
  static constexpr bool can_reread = false, accumulates = is_accumulator<Sum>;

  F functor;

  template <class Rest = Ignore>
  REDUCEX_IMPL_FORCEINLINE typename Fixed::Value term(std::uint64_t i,
                                                      const Rest& rest = {}) const {
    auto index = static_cast<Index>(i);
    Sum sum{};
    if constexpr (accumulates) Sums::of(sum, 0).open_front();
    REDUCEX_IMPL_MAY_NARROW
    functor(index, sum);
    REDUCEX_IMPL_END_NARROW
    if constexpr (accumulates) {
      const auto front = Sums::of(sum, 0).take_front();
      if (!Sums::of(sum, 0).is_empty()) rest(Sums::of(sum, 0));
      return bit_cast<typename Fixed::Value>(front);
    } else {
      return sum;
    }
  }
};

}  // namespace ReduceX::Impl::Segmented
