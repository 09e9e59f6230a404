#pragma once

#include <ReduceX/engine/StayLoaded.hpp>

namespace ReduceX::Impl {

/// Runs `action` at Kokkos::finalize. Unlike Kokkos's own list, this one is thread-safe.
/// The header above keeps the code of `action` loaded until then.
void at_finalize(void (*action)());

/// Throws std::logic_error before Kokkos::initialize and after Kokkos::finalize.
void require_kokkos(const char* function);

}  // namespace ReduceX::Impl
