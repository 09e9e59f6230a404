#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/number/Exactly.hpp>
#include <ReduceX/reducer/Components.hpp>
#include <complex>

namespace ReduceX {

template <class T>
struct Components<Kokkos::complex<T>> : Impl::RepeatedComponents<T, 2> {};

template <class T, std::size_t N>
struct Components<Kokkos::Array<T, N>> : Impl::RepeatedComponents<T, static_cast<int>(N)> {};

namespace Impl {

template <class T>
inline constexpr int scalars_of_number<Kokkos::complex<T>> = 2;
template <class T>
inline constexpr int scalars_of_number<std::complex<T>> = 2;
template <class T, std::size_t N>
inline constexpr int scalars_of_number<Kokkos::Array<T, N>> = scalars_of_number<T>;

template <class U, class T>
struct Widening<U, Kokkos::complex<T>> {
  static constexpr bool lossless = fits<U, T>;
  template <class Qualified>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::complex<T> apply(const Qualified& real) {
    return {Impl::exactly<T>(real), T{0}};
  }
};

/// Either kind of complex number is an array of its two parts, which device code can read too.
template <class U, class T>
struct ComplexWidening {
  static constexpr bool lossless = fits<U, T>;
  template <class Complex>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::complex<T> apply(const Complex& number) {
    const auto* const parts = reinterpret_cast<const U*>(&number);
    return {Impl::exactly<T>(parts[0]), Impl::exactly<T>(parts[1])};
  }
};
template <class U, class T>
struct Widening<Kokkos::complex<U>, Kokkos::complex<T>> : ComplexWidening<U, T> {};
template <class U, class T>
struct Widening<std::complex<U>, Kokkos::complex<T>> : ComplexWidening<U, T> {};

template <class U, class T, std::size_t N>
struct Widening<Kokkos::Array<U, N>, Kokkos::Array<T, N>> {
  static constexpr bool lossless = fits<U, T>;
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<T, N> apply(const Kokkos::Array<U, N>& narrow) {
    Kokkos::Array<T, N> wide;
    for (std::size_t i = 0; i < N; ++i) wide[i] = Impl::exactly<T>(narrow[i]);
    return wide;
  }
};

}  // namespace Impl
}  // namespace ReduceX
