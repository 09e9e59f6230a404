#pragma once

// Pointers into the code that uses ReduceX are kept until the program ends: by Kokkos's finalize
// hooks, MPI's operations and attributes, a custom Occupancy in the defaults or in autotuning, and
// what the GPU engine knows of each kernel. None of them can be taken back at a dlclose. So each
// shared object that includes this file, ReduceX's own among them, stays loaded.

#include <cstddef>

namespace ReduceX::Impl {

/// Makes dlclose leave the shared object that holds `address` in memory. Returns whether there is
/// such an object, which a main program need not be.
bool keep_loaded(const void* address) noexcept;

// Only code that can become part of a shared object needs this.
#if defined(__PIC__) && !defined(__PIE__)
// Hidden, so that each shared object has its own. It acts at loading: a first call of ReduceX could
// come from a destructor that dlclose runs, which would be too late.
__attribute__((visibility("hidden"))) inline const bool stays_loaded = keep_loaded(&stays_loaded);
#endif

/// Runs `action` at Kokkos::finalize. Unlike Kokkos's own list, this one is thread-safe.

void at_finalize(void (*action)());

/// Tells Kokkos Tools of memory that Kokkos cannot allocate, as it is allocated or `freed`.
void report_memory(const char* space, const char* label, void* memory, std::size_t bytes,
                   bool freed);

/// Throws std::logic_error before Kokkos::initialize and after Kokkos::finalize.
void require_kokkos(const char* function);

}  // namespace ReduceX::Impl
