#pragma once

// For files that CMake compiles once for each instruction set, naming the variant and its vector
// width. All of it has internal linkage, so that no variant's code can stand in for another's.

#include <cstddef>
#include <cstdint>
#include <utility>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ > 0
#error "These kernels need each operation rounded to double, as written."
#endif

namespace ReduceX::Impl::Host {
namespace {

template <class T, std::size_t Bytes = REDUCEX_IMPL_VECTOR_BYTES>
struct VectorOf {
  using type __attribute__((vector_size(Bytes))) = T;
};
template <class T>
using Vector = typename VectorOf<T>::type;
using Words = Vector<std::uint64_t>;
using Doubles = Vector<double>;
constexpr std::size_t lanes = sizeof(Words) / 8;
using EachLane = std::make_index_sequence<lanes>;

template <class V>
V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class To, class From>
To same_bits(From from) {
  return load<To>(&from);
}

/// One vector of type V, from as many values of a type that may be narrower.
template <class V, class T, std::size_t... Lane>
V load_widened(const void* from, std::index_sequence<Lane...> /*lanes*/) {
  const auto narrow = load<typename VectorOf<T, lanes * sizeof(T)>::type>(from);
  return V{narrow[Lane]...};
}

/// The lanes with these numbers, of `a` followed by `b`.
template <std::size_t... From>
Doubles pick(Doubles a, Doubles b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, From...);
#else
  return __builtin_shuffle(a, b, Words{From...});
#endif
}

inline Doubles magnitude(Doubles a) {
  return same_bits<Doubles>(same_bits<Words>(a) & ~std::uint64_t{0} >> 1);
}

/// Below this, a product's error may itself be rounded.
constexpr double tiny_product = 0x1p-960;
inline auto is_tiny_product(Doubles a, Doubles b) {
  return (magnitude(a * b) < tiny_product) & (a != 0) & (b != 0);
}

/// a * b - c, rounded once.
inline Doubles fused_subtract(Doubles a, Doubles b, Doubles c) {
#if REDUCEX_IMPL_VECTOR_BYTES == 64
  return _mm512_fmsub_pd(a, b, c);
#elif REDUCEX_IMPL_VECTOR_BYTES == 32
  return _mm256_fmsub_pd(a, b, c);
#else
  return Doubles{__builtin_fma(a[0], b[0], -c[0]), __builtin_fma(a[1], b[1], -c[1])};
#endif
}

}  // namespace
}  // namespace ReduceX::Impl::Host
