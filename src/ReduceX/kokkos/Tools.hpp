#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <string_view>

namespace ReduceX::Impl {

/// A label as Kokkos takes it. Only Kokkos Tools reads it, so without a tool it is left empty.
inline std::string tools_label(std::string_view label, const char* functor_name) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return {};
  return std::string(label.empty() ? functor_name : label);
}

/// Shows Kokkos Tools one reduction or scan, for a kernel that Kokkos does not launch.
class ToolsScope {
 public:
  template <class Space>
  ToolsScope(const std::string& label, const Space& space, bool is_scan = false)
      : m_active(Kokkos::Tools::profileLibraryLoaded()), m_is_scan(is_scan) {
    if (m_active) {
      (is_scan ? Kokkos::Tools::beginParallelScan : Kokkos::Tools::beginParallelReduce)(
          label, Kokkos::Tools::Experimental::device_id(space), &m_id);
    }
  }
  ToolsScope(const ToolsScope&) = delete;
  ToolsScope& operator=(const ToolsScope&) = delete;
  ~ToolsScope() {
    if (m_active)
      (m_is_scan ? Kokkos::Tools::endParallelScan : Kokkos::Tools::endParallelReduce)(m_id);
  }

 private:
  bool m_active, m_is_scan;
  std::uint64_t m_id = 0;
};

}  // namespace ReduceX::Impl
