#include "Definition.hpp"

// With the sanitizers, GCC takes the union in Boost's integers for uninitialised.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <boost/multiprecision/cpp_int.hpp>

namespace Testing {

namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

const Big modulus = Big(1) << 64;

Big constant(int prime) { return sqrt(Big(prime) << 128) % modulus | 1; }
Big fold(const Big& x, unsigned bits) { return x ^ (x >> bits); }

}  // namespace

std::uint64_t defined_fingerprint(const void* elements, std::size_t count, std::size_t size,
                                  std::uint64_t first) {
  static const Big c[] = {constant(2), constant(3), constant(5), constant(7), constant(11)};
  const auto* bytes = static_cast<const unsigned char*>(elements);
  Big sum = 0;
  for (std::size_t k = 0; k < count; ++k, bytes += size) {
    Big state = fold(((Big(first) + k) * c[0] + c[1]) % modulus, 32);
    for (std::size_t start = 0; start < size; start += 8) {
      Big word = 0;
      for (std::size_t i = std::min(size, start + 8); i > start; --i)
        word = word * 256 + bytes[i - 1];
      state = fold(state ^ word, 29);
      for (int round = 2; round < 5; ++round) state = fold(state * c[round] % modulus, 32);
    }
    sum += state;
  }
  return static_cast<std::uint64_t>(sum % modulus);
}

}  // namespace Testing
