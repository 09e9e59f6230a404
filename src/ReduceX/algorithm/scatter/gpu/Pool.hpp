#pragma once

#include <ReduceX/algorithm/scatter/Contents.hpp>

namespace ReduceX::Impl {

/// Takes what a sum's levels cannot hold.
template <class T>
struct WideCell {
  std::uint64_t owner;  ///< A key that no other sum has, or 0.
  std::uint64_t level;  ///< What the last level had.
  std::uint64_t kept;   ///< A Bound on what the digits have.
  std::uint64_t digit[FixedFormat<T>::digits];

  struct Add {
    KOKKOS_FORCEINLINE_FUNCTION Change operator()(std::uint64_t* word, std::uint64_t value) const {
      return {Kokkos::atomic_fetch_add(word, value), value};
    }
  };
  KOKKOS_FORCEINLINE_FUNCTION DigitRow<FixedFormat<T>, Add> row() { return {digit, {}}; }

  /// Another scatter's kernel may claim it at once.
  REDUCEX_IMPL_OUT_OF_LINE void free() {
    kept = 0;
    for (std::uint64_t& each : digit) each = 0;
    Kokkos::memory_fence();
    *static_cast<volatile std::uint64_t*>(&owner) = 0;
  }
};

/// Wide cells, as a hash table. A thread claims one with a compare-and-swap, so none waits for
/// another, and threads that race for one sum end at one slot. The first try for sum number n is
/// slot n. So if a scatter has a slot for each sum, and no other is using them, no claim fails.
template <class T>
struct Pool {
  /// In a table that is two thirds full, one claim in 10^11 runs out of these.
  static constexpr unsigned tries = 64;
  static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

  WideCell<T>* cells;
  std::uint32_t slots;

  /// Returns null if it finds no room, or once `stop` has the flag `is_crowded`.
  KOKKOS_FORCEINLINE_FUNCTION WideCell<T>* claim(std::uint64_t number, std::uint64_t key,
                                                 const std::uint64_t* stop, bool& is_new) const {
    // This is read first, as a pool may be replaced by a larger one.
    const std::uint32_t count = Impl::peek(slots);
    std::uint32_t slot = count == 0 ? 0 : static_cast<std::uint32_t>(number) % count;
    std::uint64_t hash = key;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < tries && count != 0; ++k) {
      if (stop != nullptr && (Impl::peek(*stop) & Usage::is_crowded) != 0) break;
      WideCell<T>* const cell = Impl::in_global(Impl::peek(cells) + slot);
      const std::uint64_t owner =
          Kokkos::atomic_compare_exchange(&cell->owner, std::uint64_t{0}, key);
      is_new = owner == 0;
      if (is_new || owner == key) return cell;
      hash = (hash ^ hash >> 29) * golden + k;
      slot = static_cast<std::uint32_t>((hash >> 32) * count >> 32);
    }
    return nullptr;
  }
};

}  // namespace ReduceX::Impl
