#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/exact/Components.hpp>

namespace ReduceX {

template <class T>
struct Components<Kokkos::complex<T>> : Impl::RepeatedComponents<T, 2> {};

template <class T, std::size_t N>
struct Components<Kokkos::Array<T, N>> : Impl::RepeatedComponents<T, static_cast<int>(N)> {};

namespace Impl {

template <class T>
inline constexpr int parts_of_number<Kokkos::complex<T>> = 2;
template <class T, std::size_t N>
inline constexpr int parts_of_number<Kokkos::Array<T, N>> = parts_of_number<T>;

}  // namespace Impl
}  // namespace ReduceX
