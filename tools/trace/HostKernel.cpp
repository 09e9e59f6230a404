// CMake compiles this file once for each instruction set. The loop has no branch, so that the
// compiler makes vector code of it.

#include "HostKernel.hpp"

namespace ReduceX::Impl::Host {

template <InstructionSet Set, class Sums>
bool add_words(const unsigned char* data, std::uint64_t first, std::uint64_t end,
               Trace::Addresses envelope, Sums& sums) {
  Trace::WordSums own = sums;
  std::uint64_t seed = Fingerprint::seed_of(first), held = 0;
  for (std::uint64_t k = first; k < end; ++k, seed += Fingerprint::key_factor) {
    std::uint64_t word = 0;
    std::memcpy(&word, data + 8 * k, sizeof word);
    own.add(seed, word);
    held += envelope.hold(word) ? 1 : 0;
  }
  sums = own;
  return held != 0;
}

REDUCEX_IMPL_COMPILE(add_words, Trace::WordSums);

}  // namespace ReduceX::Impl::Host
