#pragma once

#include <ReduceX/Meta.hpp>
#include <limits>

namespace ReduceX::Impl::Fingerprint {

/// Whether some bytes of a T are known to be no part of its value.
template <class T, class = void>
inline constexpr bool has_padding = false;

/// x86 keeps 10 bytes in 12 or 16.
template <>
inline constexpr bool has_padding<long double> = std::numeric_limits<long double>::digits == 64;

#ifdef __has_builtin
#if __has_builtin(__builtin_bit_cast)
// A constant expression may not read padding. So a struct has some if zeros can be cast to it at
// compile time, and cannot be read back. nvcc's own front end reads it, and so finds none.
template <class T>
struct BytesOf {
  unsigned char bytes[sizeof(T)];
};

template <class T, bool ReadsBack>
constexpr int cast_zeros() {
  const T value = __builtin_bit_cast(T, BytesOf<T>{});
  int sum = 0;
  if (ReadsBack) {
    const auto back = __builtin_bit_cast(BytesOf<T>, value);
    for (const unsigned char byte : back.bytes) sum += byte;
  }
  return sum;
}

template <class T, bool ReadsBack, class = void>
inline constexpr bool casts_zeros = false;
template <class T, bool ReadsBack>
inline constexpr bool casts_zeros<T, ReadsBack, std::enable_if_t<cast_zeros<T, ReadsBack>() == 0>> =
    true;

// The limit keeps the loop within what compilers agree to evaluate.
template <class T>
inline constexpr bool has_padding<
    T,
    std::enable_if_t<std::is_class_v<T> && std::is_trivially_copyable_v<T> && sizeof(T) <= 4096>> =
    casts_zeros<T, false> && !casts_zeros<T, true>;
#endif
#endif

}  // namespace ReduceX::Impl::Fingerprint
