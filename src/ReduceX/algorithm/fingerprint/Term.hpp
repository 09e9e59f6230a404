#pragma once

// The arithmetic of a fingerprint. People store its values, so it never changes:
// docs/file-formats.md states it. The trace tool uses this header, so it includes no Kokkos.

#include <ReduceX/algorithm/fingerprint/Padding.hpp>
#include <ReduceX/reducer/Superaccumulator.hpp>
#include <cstdint>
#include <cstring>

namespace ReduceX {

namespace Impl::Fingerprint {

// The constants are the first 64 fraction bits of the roots of 2, 3, 5, 7 and 11, made odd.
inline constexpr std::uint64_t key_factor = 0x6a09e667f3bcc909;
inline constexpr std::uint64_t key_offset = 0xbb67ae8584caa73b;

/// One to one, so that a changed word always changes its term.
REDUCEX_IMPL_FORCEINLINE std::uint64_t mix(std::uint64_t word) {
  word = (word ^ word >> 29) * 0x3c6ef372fe94f82b;
  word = (word ^ word >> 32) * 0xa54ff53a5f1d36f1;
  word = (word ^ word >> 32) * 0x510e527fade682d1;
  return word ^ word >> 32;
}

/// Linear, so that a loop can step from one key's seed to another's.
REDUCEX_IMPL_FORCEINLINE std::uint64_t seed_of(std::uint64_t key) {
  return key * key_factor + key_offset;
}

template <class T>
REDUCEX_IMPL_FORCEINLINE std::uint64_t term(std::uint64_t seed, const T& value) {
  static_assert(!holds_a_sum<T>,
                "ReduceX::fingerprint: equal accumulators can differ in their bytes; take the "
                "fingerprint of what they round to");
  static_assert(!std::is_pointer_v<T> && std::is_trivially_copy_constructible_v<T> &&
                    std::is_trivially_destructible_v<T>,
                "ReduceX::fingerprint: a value must be a number, or a plain struct of numbers");
  static_assert(holds_a_sum<T> || !has_padding<T>,
                "ReduceX::fingerprint: this type has padding, whose bytes can be anything; add a "
                "fingerprint_term for each member instead");
  // A copy is loaded as wide as its type is aligned, where memcpy on a GPU may load single bytes.
  const T copy = value;  // NOLINT(performance-unnecessary-copy-initialization)
  std::uint64_t words[(sizeof(T) + 7) / 8] = {};
  memcpy(words, static_cast<const void*>(&copy), sizeof(T));
  std::uint64_t state = seed ^ seed >> 32;
  for (const std::uint64_t word : words) state = mix(state ^ word);
  return state;
}

}  // namespace Impl::Fingerprint

/// What `value` adds to a fingerprint at position `key`. Terms are summed as `std::uint64_t`, which
/// wraps, so their order does not matter.
template <class T>
REDUCEX_IMPL_FORCEINLINE std::uint64_t fingerprint_term(std::uint64_t key, const T& value) {
  return Impl::Fingerprint::term(Impl::Fingerprint::seed_of(key), value);
}

}  // namespace ReduceX
