#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/Macros.hpp>
#include <impl/Kokkos_HostSharedPtr.hpp>

namespace ReduceX::Impl {

/// A shared pointer to the host's memory, for a class that kernels copy. Its releases are
/// calls, since where GCC can see two of one pointer, it warns of a use after free.
// NOLINTBEGIN(modernize-use-equals-default)
template <class T>
class HostShared {
 public:
  HostShared() = default;
  explicit HostShared(T* owned) : m_pointer(owned) {}
  HostShared(const HostShared&) = default;
  REDUCEX_IMPL_CALL_ON_HOST HostShared& operator=(const HostShared& other) {
    m_pointer = other.m_pointer;
    return *this;
  }
  REDUCEX_IMPL_CALL_ON_HOST ~HostShared() {}

  T* get() const { return m_pointer.get(); }

 private:
  Kokkos::Impl::HostSharedPtr<T> m_pointer;
};
// NOLINTEND(modernize-use-equals-default)

}  // namespace ReduceX::Impl
