#pragma once

#include <ReduceX/algorithm/scatter/CellIndex.hpp>

#include <ReduceX/call/BuiltinReducers.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX {

namespace Impl {

/// Who else may be adding to a bin.
enum class Sharing { nobody, team, everybody };

/// The memory of some bins, each of which has `Stride` words.
template <class WordType, unsigned Stride>
struct BinWords {
  using Word = WordType;
  static constexpr unsigned stride = Stride;
  Word* words;
  FaultNotes* notes;
  std::uint64_t count;
  Sharing sharing;

  KOKKOS_FORCEINLINE_FUNCTION FaultNotes& faults() const { return *notes; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t size() const { return count * Stride; }
  /// Whether there is such a bin. If not, that is noted.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool find(const Index& bin, std::uint64_t& index) const {
    if (!Impl::to_index(bin, *this, index)) return false;
    if (REDUCEX_IMPL_UNLIKELY(index >= count)) notes->note(Fault::cell_out_of_range, index);
    return index < count;
  }
};

/// The adder of a bin's DigitRow.
struct AddToBin {
  Sharing sharing;

  KOKKOS_FORCEINLINE_FUNCTION Change operator()(std::uint64_t* word, std::uint64_t added) const {
#if REDUCEX_IMPL_DEVICE_PASS
    if (sharing == Sharing::team) {
      // In shared memory only 32-bit atomics are native. A 64-bit one would be a retry loop.
      auto* const halves = reinterpret_cast<unsigned*>(word);
      const auto low = static_cast<unsigned>(added);
      const unsigned over = atomicAdd(halves, low) + low < low ? 1 : 0;
      const unsigned high = static_cast<unsigned>(added >> 32) + over;
      const unsigned old = high == 0 ? 0 : atomicAdd(halves + 1, high);
      return {std::uint64_t{old} << 32, std::uint64_t{high} << 32};
    }
#endif
    return {sharing == Sharing::nobody ? (*word += added) - added
                                       : Kokkos::atomic_fetch_add(word, added),
            added};
  }
};

}  // namespace Impl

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
    if (!impl_bins.find(bin, index)) return;
    using Number =
        std::conditional_t<std::is_void_v<Impl::NumberOf<U>>, value_type, Impl::NumberOf<U>>;
    const auto number = static_cast<Number>(value);
    value_type own{};
    if (REDUCEX_IMPL_UNLIKELY(!convert(number, own)))
      return impl_bins.notes->note(Impl::Fault::value_changed, index, static_cast<double>(number));
    join(impl_bins.words + index, own);
  }

  // For BinnedReduction.
  KOKKOS_FUNCTION static value_type impl_identity() {
    if constexpr (is<Kokkos::Min>) return Kokkos::reduction_identity<value_type>::min();
    if constexpr (is<Kokkos::Max>) return Kokkos::reduction_identity<value_type>::max();
    return static_cast<value_type>(is<Kokkos::BAnd> ? -1 : 0);
  }
  KOKKOS_FUNCTION void impl_add(std::uint64_t word, value_type value) const {
    join(impl_bins.words + word, value);
  }
  Impl::BinWords<value_type, 1> impl_bins;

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
    const bool alone = impl_bins.sharing == Impl::Sharing::nobody;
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
  using Fixed = Impl::FixedFormat<typename Parts::Scalar>;
  /// Odd, so that one digit of neighbouring bins lies in other banks of a GPU's shared memory.
  static constexpr unsigned row_words = Fixed::digits | 1;

 public:
  using value_type = T;

  /// Adds a term to a bin, exactly.
  template <class U = T, class Index = std::int64_t>
  KOKKOS_FORCEINLINE_FUNCTION void add(Index bin, const U& term) const {
    std::uint64_t index = 0;
    if (!impl_bins.find(bin, index)) return;
    const T exact = Impl::exactly<T>(term);
    for (int c = 0; c < Parts::count; ++c)
      row(index * Parts::count + static_cast<unsigned>(c))
          .add_terms({Impl::bit_cast<typename Fixed::Term>(Parts::get(exact, c))});
  }

  // For BinnedReduction.
  KOKKOS_FUNCTION static std::uint64_t impl_identity() { return 0; }
  KOKKOS_FUNCTION void impl_add(std::uint64_t word, std::uint64_t value) const {
    if (value != 0) row(word / row_words).add_digit(static_cast<unsigned>(word % row_words), value);
  }
  KOKKOS_FUNCTION void impl_round(std::uint64_t bin, T& result) const {
    const auto* words = reinterpret_cast<const std::int64_t*>(row(bin * Parts::count).word);
    for (int c = 0; c < Parts::count; ++c, words += row_words)
      Parts::set(result, c, Impl::DigitTotals<Fixed>{words}.round());
  }
  Impl::BinWords<std::uint64_t, Parts::count * row_words> impl_bins;

 private:
  KOKKOS_FORCEINLINE_FUNCTION Impl::DigitRow<Fixed, Impl::AddToBin> row(std::uint64_t sum) const {
    return {impl_bins.words + sum * row_words, {impl_bins.sharing}};
  }
};

}  // namespace ReduceX
