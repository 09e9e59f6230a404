#pragma once

#include <ReduceX/engine/parts/BuiltinReducers.hpp>
#include <ReduceX/exact/ExactSum.hpp>
#include <ReduceX/scatter/Cells.hpp>

namespace ReduceX {

/// What a binned reduction's functor adds to. These are the bins of its team or thread, if they
/// fit. `Reducer` is ExactSum, or Kokkos's Sum, Min, Max, BAnd or BOr.
template <class Reducer>
class Bins {
  template <template <class, class> class... Templates>
  static constexpr bool is = Impl::is_instance_of<Reducer, Templates...>;

 public:
  using value_type = typename Reducer::value_type;
  static_assert(is<Kokkos::Sum, Kokkos::Min, Kokkos::Max, Kokkos::BAnd, Kokkos::BOr> &&
                    std::is_arithmetic_v<value_type>,
                "ReduceX::BinnedReduction: the reducer must be ExactSum, or Kokkos's Sum, Min, "
                "Max, BAnd or BOr, of a number");

  /// Joins `value` into a bin.
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t bin, value_type value) const {
    if (REDUCEX_IMPL_UNLIKELY(static_cast<std::uint64_t>(bin) >= impl.count)) {
      return impl.faults->note(Impl::Fault::cell_out_of_range, static_cast<std::uint64_t>(bin));
    }
    value_type* const target = impl.words + bin;
    const bool alone = impl_sharing == Impl::Sharing::nobody;
    if constexpr (is<Kokkos::Sum>) {
      alone ? void(*target += value) : Kokkos::atomic_add(target, value);
    } else if constexpr (is<Kokkos::BAnd>) {
      alone ? void(*target &= value) : void(Kokkos::atomic_fetch_and(target, value));
    } else if constexpr (is<Kokkos::BOr>) {
      alone ? void(*target |= value) : void(Kokkos::atomic_fetch_or(target, value));
    } else {
      // As in Kokkos's join, a NaN never wins. Most values do not, and then nothing is written.
      const value_type seen = alone ? *target : *static_cast<volatile value_type*>(target);
      if (!(is<Kokkos::Min> ? value < seen : value > seen)) return;
      if (alone) {
        *target = value;
      } else {
        is<Kokkos::Min> ? Kokkos::atomic_fetch_min(target, value)
                        : Kokkos::atomic_fetch_max(target, value);
      }
    }
  }

  // For BinnedReduction.
  KOKKOS_FUNCTION static value_type impl_identity() {
    if constexpr (is<Kokkos::Min>) return Kokkos::reduction_identity<value_type>::min();
    if constexpr (is<Kokkos::Max>) return Kokkos::reduction_identity<value_type>::max();
    return static_cast<value_type>(is<Kokkos::BAnd> ? -1 : 0);
  }
  KOKKOS_FUNCTION void impl_add_bin(std::uint64_t bin, const Bins& other) const {
    add(static_cast<std::int64_t>(bin), other.impl.words[bin]);
  }
  struct {
    value_type* words;
    Impl::FaultNotes* faults;
    std::uint64_t count;
    unsigned stride;
  } impl;
  Impl::Sharing impl_sharing;
};

template <class T, class Space>
class Bins<ExactSum<T, Space>> {
 public:
  using value_type = T;

  /// Adds a term to a bin, exactly.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t bin, const U& term) const {
    impl.add(static_cast<std::uint64_t>(bin), Impl::exactly<T>(term), impl_sharing);
  }

  // For BinnedReduction.
  KOKKOS_FUNCTION static std::int64_t impl_identity() { return 0; }
  KOKKOS_FUNCTION void impl_add_bin(std::uint64_t bin, const Bins& other) const {
    impl.add_cell(bin, other.impl, bin);
  }
  Impl::Cells<T> impl;
  Impl::Sharing impl_sharing;
};

}  // namespace ReduceX
