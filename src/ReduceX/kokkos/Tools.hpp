#pragma once

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>
#include <string_view>

namespace ReduceX::Impl {

/// The kinds of kernel that Kokkos Tools tells apart.
enum class Seen { loop, reduction, scan };

/// Tells the trace tool of a buffer of unrounded sums, whose bytes may differ between equal runs.
inline void note_unrounded(const void* data) {
  if (data == nullptr || !Kokkos::Tools::profileLibraryLoaded()) return;
  char event[48];
  std::snprintf(event, sizeof event, "ReduceX::unrounded %p", data);
  Kokkos::Tools::markEvent(event);
}

/// Shows Kokkos Tools one kernel, for as long as it lives. Each public call has one, which ends
/// when the results are stored. Whatever the call launches meanwhile is unseen: see Unseen.hpp.
class ToolsScope {
 public:
  /// `unlabelled` stands in for an empty label.
  template <class Space>
  ToolsScope(Seen kind, const Space& space, std::string_view label, const char* unlabelled = "") {
    namespace Tools = Kokkos::Tools;
    if (!Tools::profileLibraryLoaded()) return;
    const auto pick = [kind](auto loop, auto reduction, auto scan) {
      return kind == Seen::loop ? loop : kind == Seen::reduction ? reduction : scan;
    };
    pick(Tools::beginParallelFor, Tools::beginParallelReduce, Tools::beginParallelScan)(
        std::string(label.empty() ? unlabelled : label), Tools::Experimental::device_id(space),
        &m_id);
    m_end = pick(Tools::endParallelFor, Tools::endParallelReduce, Tools::endParallelScan);
  }
  ToolsScope(const ToolsScope&) = delete;
  ToolsScope& operator=(const ToolsScope&) = delete;
  ~ToolsScope() {
    if (m_end != nullptr) m_end(m_id);
  }

  /// Tells the trace tool that this kernel's results do not depend on the order of its terms.
  void note_exact() const {
    if (m_end != nullptr) Kokkos::Tools::markEvent("ReduceX::exact");
  }

 private:
  void (*m_end)(std::uint64_t) = nullptr;
  std::uint64_t m_id = 0;
};

}  // namespace ReduceX::Impl
