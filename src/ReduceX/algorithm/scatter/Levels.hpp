#pragma once

#include <ReduceX/algorithm/scatter/WidePool.hpp>
#include <ReduceX/number/AnyMode.hpp>
#include <ReduceX/number/Exactly.hpp>
#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/backend/gpu/vendor/Device.hpp>
#endif

namespace ReduceX::Impl {

/// Exact sums in a few doubles each. An atomic addition returns the old value, which tells what it
/// has rounded off, and that goes to the next level. What the last level loses goes to a wide cell.
/// The levels depend on the order of the terms, but their sum with the wide cell does not.
///
/// An infinity or a NaN stays in the first level, which finite terms are too small to overflow.
/// A NaN in the last level says that the sum has a wide cell.
template <class T>
struct Levels {
  using Fixed = FixedFormat<T>;
  static constexpr unsigned count = std::is_same_v<T, double> ? 3 : 2;
  /// From this exponent field up, 2^64 terms could overflow a double.
  static constexpr unsigned huge = Binary64::special_exponent - 66;

  std::uint64_t* bits = nullptr;
  std::uint64_t sum_step = 0, level_step = 0;
  const WidePool<T>* pool = nullptr;
  /// A copy of this in the cells' memory. Calling through it takes fewer of a kernel's registers.
  const Levels* stored = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* at(std::uint64_t sum, unsigned level) const {
    constexpr bool is_gpu = REDUCEX_IMPL_DEVICE_PASS;  // It never sees the layout of a CPU's own.
    return bits + (is_gpu ? sum : sum * sum_step) + level * level_step;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_wide(std::uint64_t sum) const {
    return Binary64::is_special(*at(sum, count - 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t widen(typename Fixed::Term term) {
    if constexpr (std::is_same_v<T, double>) return Strict::hide(term);
    return Strict::of(Impl::exactly<double>(bit_cast<T>(term))).bits();
  }

  /// Adds a term that is not huge and, from a run of lanes, a much smaller one.
  KOKKOS_FORCEINLINE_FUNCTION void add(std::uint64_t sum, std::uint64_t term,
                                       [[maybe_unused]] std::uint64_t small) const {
    std::uint64_t lost = add_to_level(at(sum, 0), term);
    if (REDUCEX_IMPL_UNLIKELY(Binary64::is_special(lost))) return;
    if constexpr (count == 3) {
      if (REDUCEX_IMPL_UNLIKELY(small != 0)) {
        Strict both = Strict::from_bits(lost);
        const Strict rest = two_sum(both, Strict::from_bits(small));
        if (REDUCEX_IMPL_UNLIKELY(!rest.is_zero())) stored->add_any(sum, rest.bits(), 2);
        lost = both.bits();
      }
      if (Binary64::is_zero(lost)) return;
      lost = add_to_level(at(sum, 1), lost);
    }
    if (REDUCEX_IMPL_UNLIKELY(!Binary64::is_zero(lost))) stored->add_any(sum, lost, count - 1);
  }

  /// Takes any double that is a whole number of T's units. A user's kernel needs the registers of
  /// this function on top of its own, so it is one flat routine.
  REDUCEX_IMPL_OUT_OF_LINE void add_any(std::uint64_t sum, std::uint64_t term,
                                        unsigned first_level = 0) const {
    if (Binary64::is_special(term)) return add_special(at(sum, 0), term);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = first_level; k < count && Binary64::exponent(term) < huge; ++k) {
      if (Binary64::is_zero(term)) return;
      const std::uint64_t lost = add_to_level(at(sum, k), term);
      if (k == 0 && Binary64::is_special(lost)) return;
      if (!Binary64::is_special(lost)) term = lost;
    }
    if (Binary64::is_zero(term)) return;
    std::uint64_t displaced = mark(sum);
    const std::uint64_t slot = pool->find(sum, true);
    REDUCEX_IMPL_NO_UNROLL
    for (; slot != WidePool<T>::none && term != 0; term = displaced, displaced = 0)
      pool->cells.add_piece(slot, piece_of<Fixed>(term), Sharing::everybody);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::uint64_t sum, const ThreadSum<Fixed>& more,
                                       bool subtract) const {
    const FixedPoint<Fixed> all = more.words();
    for (int i = all.low(); i < all.high(); ++i)
      stored->add_piece(sum, Piece::of(subtract ? -all.word(i) : all.word(i),
                                       static_cast<unsigned>(i * word_bits)));
    const unsigned kinds = all.specials();
    if (REDUCEX_IMPL_UNLIKELY(kinds != 0))
      stored->add_any(sum, Binary64::special_sum(subtract ? negated_specials(kinds) : kinds));
  }

  /// Adds the levels of another sum, and not its wide cell.
  KOKKOS_FUNCTION void add_front(std::uint64_t sum, const std::uint64_t* from) const {
    for (unsigned k = 0; k < count; ++k) {
      if (k == 0 || !Binary64::is_special(from[k])) stored->add_any(sum, from[k]);
    }
  }

  /// Adds the words of a wide cell.
  KOKKOS_FUNCTION void add_words(std::uint64_t sum, const std::uint64_t* words) const {
    const std::uint64_t slot = go_wide(sum);
    if (slot != pool->none) pool->cells.add_words(slot, words, Sharing::everybody);
  }

  /// The slot of a sum that nobody is changing, or `none`.
  KOKKOS_FUNCTION std::uint64_t slot_of(std::uint64_t sum) const {
    return is_wide(sum) ? pool->find(sum, false) : WidePool<T>::none;
  }

  KOKKOS_FUNCTION void add_to(FixedPoint<Fixed>& total, std::uint64_t sum) const {
    for (unsigned k = 0; k < count; ++k) {
      const std::uint64_t level = *at(sum, k);
      if (!Binary64::is_special(level)) {
        total.add(piece_of<Fixed>(level));
      } else if (k == 0) {
        total.add_special(Binary64::special_kind(level));
      }
    }
    if (const std::uint64_t slot = slot_of(sum); slot != pool->none)
      pool->cells.add_to(total, slot);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t read(const std::uint64_t* level) {
    return *static_cast<const volatile std::uint64_t*>(level);
  }

  /// Returns what was lost, which is not finite if the level was not.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t add_to_level(std::uint64_t* level,
                                                                std::uint64_t term) {
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
    const Strict added = Strict::from_bits(term);
    // The compiler may make the atomic a loop around an addition that flushes.
    if (gpu_flushes_doubles()) return add_in_any_mode(level, term);
    Strict old = Strict::of(Gpu::VendorDevice::add(reinterpret_cast<double*>(level), added.value));
    return two_sum(old, added).bits();
#else
    // Only one addition stands before the atomic, since a CPU finishes all earlier work for that.
    const std::uint64_t seen = read(level);
    if (!REDUCEX_IMPL_UNLIKELY(!AnyMode::rounds_to_nearest() || !AnyMode::is_tame(term) ||
                               !AnyMode::is_tame(seen))) {
      const Strict old = Strict::from_bits(seen), added = Strict::from_bits(term),
                   sum = old + added;
      if (!REDUCEX_IMPL_UNLIKELY(Kokkos::atomic_compare_exchange(level, seen, sum.bits()) != seen))
        return lost_by_sum(old, added, sum).bits();
    }
    return add_in_any_mode(level, term);
#endif
  }

  REDUCEX_IMPL_OUT_OF_LINE static std::uint64_t add_in_any_mode(std::uint64_t* level,
                                                                std::uint64_t term) {
    for (std::uint64_t seen = read(level);;) {
      if (Binary64::is_special(seen)) return seen;
      const std::uint64_t expected = seen;
      const AnyMode::TwoSum pair = AnyMode::add(expected, term);
      seen = Kokkos::atomic_compare_exchange(level, expected, pair.sum);
      if (seen == expected) return pair.lost;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_special(std::uint64_t* level, std::uint64_t term) {
    for (std::uint64_t seen = read(level); !Binary64::is_nan(seen) && seen != term;) {
      const std::uint64_t expected = seen,
                          next = Binary64::is_special(seen) ? Binary64::quiet_nan : term;
      seen = Kokkos::atomic_compare_exchange(level, expected, next);
      if (seen == expected) return;
    }
  }

  REDUCEX_IMPL_OUT_OF_LINE void add_piece(std::uint64_t sum, Piece piece) const {
    while (piece.magnitude != 0) {
      const int spare = bit_width(piece.magnitude) - Binary64::precision,
                cut = spare < 0 ? 0 : spare;
      const std::uint64_t leading = piece.magnitude >> cut << cut;
      const std::uint64_t term = double_bits(
          piece.negative, leading, static_cast<int>(piece.position) + Fixed::unit_exponent);
      if (Binary64::is_special(term)) break;
      add_any(sum, term);
      piece.magnitude -= leading;
    }
    if (piece.magnitude == 0) return;
    if (const std::uint64_t slot = go_wide(sum); slot != WidePool<T>::none)
      pool->cells.add_piece(slot, piece, Sharing::everybody);
  }

  /// Marks a sum as wide. The one thread that sets the mark gets the double that it displaces.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t mark(std::uint64_t sum) const {
    if (Binary64::is_special(read(at(sum, count - 1)))) return 0;
    const std::uint64_t last =
        Kokkos::atomic_exchange(at(sum, count - 1), std::uint64_t{Binary64::quiet_nan});
    if (Binary64::is_special(last)) return 0;
    pool->count_one();
    return last;
  }

  KOKKOS_FUNCTION std::uint64_t go_wide(std::uint64_t sum) const {
    stored->add_any(sum, mark(sum), count);
    return pool->find(sum, true);
  }
};

}  // namespace ReduceX::Impl
