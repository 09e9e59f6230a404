#pragma once

// What the sums over Views ask of their types.

#include <Kokkos_Core.hpp>

namespace ReduceX::Impl {

template <class View>
constexpr bool is_line() {
  if constexpr (Kokkos::is_view<View>::value) return unsigned{View::rank} == 1;
  return false;
}

template <class Space, class... Views>
inline constexpr bool reaches_all =
    (Kokkos::SpaceAccessibility<Space, typename Views::memory_space>::accessible && ...);

}  // namespace ReduceX::Impl
