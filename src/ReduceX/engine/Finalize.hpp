#pragma once

namespace ReduceX::Impl {

/// Runs `action` at Kokkos::finalize. Unlike Kokkos's own list, this one is thread-safe.
void at_finalize(void (*action)());

/// Throws std::logic_error before Kokkos::initialize and after Kokkos::finalize.
void require_kokkos(const char* function);

}  // namespace ReduceX::Impl
