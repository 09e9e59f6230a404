#pragma once

// What each word of an allocation adds to its Digest, on the host and on a GPU.

#include <ReduceX/algorithm/fingerprint/Term.hpp>

#include "Targets.hpp"

namespace ReduceX::Trace {

/// A Digest while it is summed. The parts of an allocation can be summed in any order.
struct alignas(16) WordSums {
  std::uint64_t fingerprint, words8, words4;
  std::uint64_t for_pointers;  ///< What turns the fingerprint into the portable one.

  /// `seed` is that of the word's position.
  REDUCEX_IMPL_FORCEINLINE void add(std::uint64_t seed, std::uint64_t word) {
    fingerprint += Impl::Fingerprint::term(seed, word);
    // These two only tell one cause of a difference from another, so they can be cheap.
    const std::uint64_t low = stir(static_cast<std::uint32_t>(word));
    const std::uint64_t high = stir(static_cast<std::uint32_t>(word >> 32));
    words4 += low * low + high * high;
    words8 += (low ^ 0x84caa73b) * high;
  }

  REDUCEX_IMPL_FORCEINLINE void add_if_pointer(std::uint64_t seed, std::uint64_t word,
                                               const Targets& targets) {
    if (!REDUCEX_IMPL_UNLIKELY(targets.envelope.hold(word))) return;
    const std::uint64_t portable = targets.portable(word);
    if (portable != word)
      for_pointers += Impl::Fingerprint::term(seed, portable) - Impl::Fingerprint::term(seed, word);
  }

  /// Adds the bytes after an allocation's last whole word, if any, as a word that ends in zeros.
  REDUCEX_IMPL_FORCEINLINE void add_end(const unsigned char* data, std::uint64_t bytes) {
    if (bytes % 8 == 0) return;
    std::uint64_t word = 0;
    for (std::uint64_t i = bytes; i % 8 != 0; --i) word = word << 8 | data[i - 1];
    add(Impl::Fingerprint::seed_of(bytes / 8), word);
  }

  REDUCEX_IMPL_FORCEINLINE WordSums& operator+=(const WordSums& other) {
    fingerprint += other.fingerprint;
    words8 += other.words8;
    words4 += other.words4;
    for_pointers += other.for_pointers;
    return *this;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t stir(std::uint32_t half) {
    half *= static_cast<std::uint32_t>(Impl::Fingerprint::key_factor);
    return half ^ half >> 16;
  }
};

/// An allocation to read, and the result.
struct Reading {
  const unsigned char* data;
  std::uint64_t bytes;
  WordSums sums;
};

/// The most that Kokkos puts before a View's data. It does not count this in the size that it
/// tells.
inline constexpr std::size_t largest_header = 256;

/// What every byte of a new allocation is set to.
inline constexpr int fill_byte = 0xa5;

}  // namespace ReduceX::Trace
