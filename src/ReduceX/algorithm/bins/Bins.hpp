#pragma once

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/DigitCells.hpp>
#include <ReduceX/call/BuiltinReducers.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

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

  /// Joins `value` into a bin. A NaN wins a Min or Max. A bin's number that is not whole is a
  /// fault, and so is a value that an integer reducer's type cannot hold.
  template <class Index = std::int64_t, class U = value_type>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index bin, U value) const {
    std::uint64_t index = 0;
    if (!Impl::to_index(bin, impl_cells.faults, index)) return;
    if (REDUCEX_IMPL_UNLIKELY(index >= impl_cells.count))
      return impl_cells.faults->note(Impl::Fault::cell_out_of_range, index);
    using Number =
        std::conditional_t<std::is_void_v<Impl::NumberOf<U>>, value_type, Impl::NumberOf<U>>;
    const auto number = static_cast<Number>(value);
    value_type own{};
    if (REDUCEX_IMPL_UNLIKELY(!convert(number, own)))
      return impl_cells.faults->note(Impl::Fault::value_changed, index,
                                     static_cast<double>(number));
    join(impl_cells.words + index, own);
  }

  // For BinnedReduction.
  KOKKOS_FUNCTION static value_type impl_identity() {
    if constexpr (is<Kokkos::Min>) return Kokkos::reduction_identity<value_type>::min();
    if constexpr (is<Kokkos::Max>) return Kokkos::reduction_identity<value_type>::max();
    return static_cast<value_type>(is<Kokkos::BAnd> ? -1 : 0);
  }
  using impl_word = value_type;
  KOKKOS_FUNCTION std::uint64_t impl_words() const { return impl_cells.count; }
  KOKKOS_FUNCTION void impl_add(const Bins& other, std::uint64_t first, std::uint64_t step) const {
    for (std::uint64_t bin = first; bin < impl_cells.count; bin += step)
      join(impl_cells.words + bin, other.impl_cells.words[bin]);
  }
  struct {
    value_type* words;
    Impl::FaultNotes* faults;
    std::uint64_t count;
  } impl_cells;
  Impl::Sharing impl_sharing;

 private:
  /// A floating-point reducer rounds anyway. Sums and masks of integers may wrap in their sign.
  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION static bool convert(Number number, value_type& own) {
    if constexpr (std::is_integral_v<value_type> && std::is_floating_point_v<Number>) {
      return Impl::to_whole(number, own);
    } else {
      own = static_cast<value_type>(number);
      if constexpr (std::is_floating_point_v<value_type> || is<Kokkos::BAnd, Kokkos::BOr>)
        return true;
      return static_cast<Number>(own) == number && (is<Kokkos::Sum> || (own > 0) == (number > 0));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void join(value_type* target, value_type value) const {
    const bool alone = impl_sharing == Impl::Sharing::nobody;
    if constexpr (is<Kokkos::Sum>) {
      alone ? void(*target += value) : Kokkos::atomic_add(target, value);
    } else if constexpr (is<Kokkos::BAnd>) {
      alone ? void(*target &= value) : void(Kokkos::atomic_fetch_and(target, value));
    } else if constexpr (is<Kokkos::BOr>) {
      alone ? void(*target |= value) : void(Kokkos::atomic_fetch_or(target, value));
    } else {
      // Most values do not win, and then nothing is written.
      value_type seen = alone ? *target : *static_cast<volatile value_type*>(target);
      while (!(is<Kokkos::Min> ? value >= seen : value <= seen) && !Impl::is_nan(seen)) {
        if (alone) return void(*target = value);
        const value_type found = Kokkos::atomic_compare_exchange(target, seen, value);
        // An exchange compares bits, so it can fail between zeros of either sign.
        if (found == seen && found != 0) return;
        seen = found;
      }
    }
  }
};

template <class T, class Space>
class Bins<ExactSum<T, Space>> {
  using Parts = Impl::ComponentsOf<T>;
  using Cells = Impl::DigitCells<typename Parts::Scalar>;

 public:
  using value_type = T;

  /// Adds a term to a bin, exactly.
  template <class U = T, class Index = std::int64_t>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index bin, const U& term) const {
    std::uint64_t index = 0;
    if (!Impl::to_index(bin, impl_cells.faults, index)) return;
    if (REDUCEX_IMPL_UNLIKELY(index >= impl_count))
      return impl_cells.faults->note(Impl::Fault::cell_out_of_range, index);
    const T exact = Impl::exactly<T>(term);
    for (int c = 0; c < Parts::count; ++c) {
      impl_cells.add_term(index * Parts::count + static_cast<unsigned>(c),
                          Impl::bit_cast<typename Cells::Bits>(Parts::get(exact, c)), impl_sharing);
    }
  }

  // For BinnedReduction.
  using impl_word = std::uint64_t;
  KOKKOS_FUNCTION static impl_word impl_identity() { return 0; }
  KOKKOS_FUNCTION std::uint64_t impl_words() const {
    return impl_count * Parts::count * impl_cells.stride;
  }
  KOKKOS_FUNCTION void impl_add(const Bins& other, std::uint64_t first, std::uint64_t step) const {
    for (std::uint64_t sum = first; sum < impl_count * Parts::count; sum += step)
      impl_cells.add_words(sum, other.impl_cells.at(sum), Impl::Sharing::everybody);
  }
  Cells impl_cells;
  std::uint64_t impl_count;
  Impl::Sharing impl_sharing;
};

}  // namespace ReduceX
