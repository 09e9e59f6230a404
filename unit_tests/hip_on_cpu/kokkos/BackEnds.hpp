#pragma once

// This folder defines what Kokkos's headers declare for its HIP and Serial back ends, since
// Debian's library has only OpenMP. The kernels and their launches are in the headers, so those are
// Kokkos's own.

#define KOKKOS_IMPL_PUBLIC_INCLUDE  // Allows the private headers.
#include <Kokkos_Core.hpp>

#define HIP_ON_CPU_CHECK KOKKOS_IMPL_HIP_SAFE_CALL

namespace Kokkos {

using Impl::HIPInternal;
using Impl::SerialInternal;
namespace Fences = Tools::Experimental::Impl;

inline std::int32_t* new_locks(std::size_t count) {
  std::int32_t* locks = nullptr;
  HIP_ON_CPU_CHECK(hipMalloc(&locks, count * sizeof *locks));
  std::fill_n(locks, count, 0);
  return locks;
}

}  // namespace Kokkos
