#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/Macros.hpp>
#include <impl/Kokkos_HostSharedPtr.hpp>

// Where GCC can see two releases of one pointer, it warns of a use after free.
#if REDUCEX_IMPL_DEVICE_PASS
#define REDUCEX_IMPL_UNSEEN KOKKOS_FORCEINLINE_FUNCTION
#else
#define REDUCEX_IMPL_UNSEEN REDUCEX_IMPL_OUT_OF_LINE
#endif

namespace ReduceX::Impl {

/// A shared pointer to the host's memory, for a class that kernels copy.
// NOLINTBEGIN(modernize-use-equals-default)
template <class T>
class HostShared {
 public:
  HostShared() = default;
  explicit HostShared(T* owned) : m_pointer(owned) {}
  HostShared(const HostShared&) = default;
  REDUCEX_IMPL_UNSEEN HostShared& operator=(const HostShared& other) {
    m_pointer = other.m_pointer;
    return *this;
  }
  REDUCEX_IMPL_UNSEEN ~HostShared() {}

  T* get() const { return m_pointer.get(); }

 private:
  Kokkos::Impl::HostSharedPtr<T> m_pointer;
};
// NOLINTEND(modernize-use-equals-default)

}  // namespace ReduceX::Impl

#undef REDUCEX_IMPL_UNSEEN
