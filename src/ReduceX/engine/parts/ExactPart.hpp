#pragma once

#include <ReduceX/engine/parts/Tuple.hpp>
#include <ReduceX/exact/Destination.hpp>

namespace ReduceX::Impl {

/// What all exact results share. Each component is a lane, summed on its own.
template <class SpanType, int Capacity, class MemorySpace>
struct ExactLanes {
  using Space = MemorySpace;
  using Span = SpanType;
  using Value = Nothing;
  struct Scalars {
    typename Span::Value lane[Capacity];
  };

  static constexpr int capacity = Capacity;
  static constexpr std::size_t max_rows = std::size_t{Capacity} * Span::rows;
  static constexpr std::size_t max_term_bytes = sizeof(Scalars);
  static constexpr std::size_t element_bytes = sizeof(Scalars);
  static constexpr bool exact = true;
  static constexpr bool is_array = false;
  static constexpr bool has_final = false;
  static constexpr bool has_atomic = true;
  static constexpr bool is_extreme = false;
  static constexpr bool order_matters = false;
  static constexpr bool joins_anywhere = true;

  // Where this part begins among all exact lanes of the reduction, and among their rows.
  unsigned first_lane = 0;
  unsigned first_row = 0;

  REDUCEX_IMPL_FORCEINLINE unsigned row_of(int lane) const {
    return first_row + static_cast<unsigned>(lane * Span::rows);
  }
};

/// The functor's side of an exact result. It takes a `Sum&`, which is a T or an accumulator of T.
template <class T, class Sum, class Space>
struct ExactArgument : ExactLanes<SpanOf<Sum>, Layout<T>::count, Space> {
  using Base = typename ExactArgument::ExactLanes;
  using Scalar = typename Base::Span::Value;
  static constexpr bool accumulates = is_accumulator<Sum>;

  using Kept = std::conditional_t<accumulates, Sum, Nothing>;
  using Term = std::conditional_t<accumulates, typename Base::Scalars, T>;
  using Argument = Sum&;

  REDUCEX_IMPL_FORCEINLINE static constexpr int lanes() { return Base::capacity; }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE Argument open(V& /*value*/, [[maybe_unused]] K& kept,
                                         [[maybe_unused]] Term& term) const {
    if constexpr (accumulates) {
      for (int c = 0; c < lanes(); ++c) Lanes::of(kept, c).clear();
      return kept;
    } else {
      for (int c = 0; c < lanes(); ++c) Layout<T>::set(term, c, 0);
      return term;
    }
  }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE void close(V& /*value*/, [[maybe_unused]] K& kept,
                                      [[maybe_unused]] Term& term) const {
    if constexpr (accumulates) {
      for (int c = 0; c < lanes(); ++c) {
        term.lane[c] = bit_cast<Scalar>(Lanes::of(kept, c).take_front());
      }
    }
  }

  REDUCEX_IMPL_FORCEINLINE static Scalar scalar(const Term& term, int lane) {
    if constexpr (accumulates) {
      return term.lane[lane];
    } else {
      return Layout<T>::get(term, lane);
    }
  }
};

/// An `ExactSum<T>` result.
template <class T, class Sum, class Space>
struct ExactPart : ExactArgument<T, Sum, Space> {
  Destination<T> destination;

  void* rounded() const { return destination.rounded; }
  void* unrounded() const { return destination.unrounded; }
  const void* address() const { return unrounded() != nullptr ? unrounded() : rounded(); }

  REDUCEX_IMPL_FUNCTION void store(int lane, const FixedPoint<SpanOf<Sum>>& sum) const {
    destination.store(lane, sum);
  }
};

/// An `ExactSum<T[]>` result.
template <class T, class Space>
struct ExactArrayPart : ExactLanes<Span<T>, max_components, Space> {
  using Base = typename ExactArrayPart::ExactLanes;
  static constexpr std::size_t element_bytes = sizeof(T);
  static constexpr bool accumulates = false;

  using Kept = Nothing;
  using Term = typename Base::Scalars;
  using Argument = T*;

  T* destination;
  int count;

  REDUCEX_IMPL_FORCEINLINE int lanes() const { return count; }
  void* rounded() const { return destination; }
  void* unrounded() const { return nullptr; }
  const void* address() const { return destination; }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE T* open(V& /*value*/, K& /*kept*/, Term& term) const {
    for (int c = 0; c < count; ++c) term.lane[c] = 0;
    return term.lane;
  }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE void close(V& /*value*/, K& /*kept*/, Term& /*term*/) const {}

  REDUCEX_IMPL_FORCEINLINE static T scalar(const Term& term, int lane) { return term.lane[lane]; }

  REDUCEX_IMPL_FUNCTION void store(int lane, const FixedPoint<typename Base::Span>& sum) const {
    destination[lane] = round_sum(sum);
  }
};

/// A part that leaves its lanes unrounded in host memory, for its maker to finish.
template <class Part>
struct UnroundedPart : Part {
  using Space = Kokkos::HostSpace;

  FixedPoint<typename Part::Span>* sums;

  REDUCEX_IMPL_FUNCTION void store(int lane, const FixedPoint<typename Part::Span>& sum) const {
    sums[lane].assign(sum);
  }
};

}  // namespace ReduceX::Impl
