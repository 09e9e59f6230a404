#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/call/Hooks.hpp>

namespace ReduceX {

/// Names the reducers of a call that has several results.
template <class... Each>
struct Reducers {};

}  // namespace ReduceX

namespace ReduceX::Impl {

template <class Reducer, template <class, class> class... Templates>
inline constexpr bool is_instance_of = false;
template <template <class, class> class Template, class T, class Space,
          template <class, class> class... Templates>
inline constexpr bool is_instance_of<Template<T, Space>, Templates...> =
    (std::is_same_v<Template<T, Space>, Templates<T, Space>> || ...);

/// Kokkos's reducers whose join is one operation on one value.
template <class Reducer>
inline constexpr bool is_simple_reducer =
    is_instance_of<Reducer, Kokkos::Sum, Kokkos::Prod, Kokkos::Min, Kokkos::Max, Kokkos::LAnd,
                   Kokkos::LOr, Kokkos::BAnd, Kokkos::BOr>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value != value;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

/// Replaces each extreme of a Min, Max or MinMax by that of `other`, if that is a NaN. Their own
/// joins keep a NaN or drop it as the order happens to be.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION void take_nan(V& value, const V& other) {
  if constexpr (std::is_class_v<V>) {
    Impl::take_nan(value.min_val, other.min_val);
    Impl::take_nan(value.max_val, other.max_val);
  } else if (REDUCEX_IMPL_UNLIKELY(Impl::is_nan(other))) {
#if !REDUCEX_IMPL_DEVICE_PASS && !defined(__SYCL_DEVICE_ONLY__)
    asm volatile("");  // As a select, this would lengthen each step of a CPU's loop.
#endif
    value = other;
  }
}

template <class Reducer>
inline constexpr bool has_nan_extremes = false;
template <template <class, class> class Template, class T, class Space>
inline constexpr bool has_nan_extremes<Template<T, Space>> =
    std::is_floating_point_v<T> &&
    is_instance_of<Template<T, Space>, Kokkos::Min, Kokkos::Max, Kokkos::MinMax>;

template <class Location>
using LessCall = decltype(std::declval<const Location&>() < std::declval<const Location&>());

/// Takes the other extreme if it is lower (or higher), or equal and at a lower location. A NaN is
/// beyond every number, and equal to another NaN.
template <bool Lowest, class T, class Location>
KOKKOS_FORCEINLINE_FUNCTION void keep_extreme(T& value, Location& location, const T& other_value,
                                              const Location& other_location) {
  const T& lower = Lowest ? other_value : value;
  const T& higher = Lowest ? value : other_value;
  const bool wins_tie = other_location < location;
#if !REDUCEX_IMPL_DEVICE_PASS
  // These two branches are predictable even among many ties. On a GPU they would keep the next
  // indices' loads waiting.
  if (!REDUCEX_IMPL_UNLIKELY(!(lower >= higher)) && !REDUCEX_IMPL_UNLIKELY(wins_tie)) return;
#endif
  // With a NaN on either side, the negated comparison holds and the plain one does not.
  const bool beats = !(lower >= higher) & !Impl::is_nan(value);
  const bool ties = (lower <= higher) | Impl::is_nan(other_value);
  if (beats | (ties & wins_tie)) {
    value = other_value;
    location = other_location;
  }
}

/// The reducers that have locations, and their join, which breaks ties toward the lowest.
template <class Reducer>
struct TieBreak {
  static constexpr bool applies = false;
};
template <template <class, class, class> class Template, class T, class Location, class Space>
struct TieBreak<Template<T, Location, Space>> {
  template <template <class, class, class> class Other>
  static constexpr bool is =
      std::is_same_v<Template<T, Location, Space>, Other<T, Location, Space>>;
  static constexpr bool applies =
      (is<Kokkos::MinLoc> || is<Kokkos::MaxLoc> || is<Kokkos::MinMaxLoc>) &&
      std::is_arithmetic_v<T> && is_valid<LessCall, Location>;

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION static void join(V& value, const V& other) {
    if constexpr (is<Kokkos::MinMaxLoc>) {
      Impl::keep_extreme<true>(value.min_val, value.min_loc, other.min_val, other.min_loc);
      Impl::keep_extreme<false>(value.max_val, value.max_loc, other.max_val, other.max_loc);
    } else {
      Impl::keep_extreme<is<Kokkos::MinLoc>>(value.val, value.loc, other.val, other.loc);
    }
  }
};

}  // namespace ReduceX::Impl
