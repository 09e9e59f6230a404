#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "../log/Log.hpp"
#include "Memory.hpp"

namespace ReduceX::Trace {

/// Whose kernels can write to an allocation.
enum class Reach { host, gpu, both };

struct Allocation {
  ViewState state;           ///< As it was last read.
  std::string raw_label;     ///< As Kokkos has it.
  std::uint64_t name = 0;    ///< As a Target.
  Memory* memory = nullptr;  ///< Null unless it is watched.
  const unsigned char* start = nullptr;
  Reach reach = Reach::host;
  std::size_t room = 0;
  bool is_read = false;

  // Kokkos writes a View's header after it has told of the allocation, so these are found later.

  std::size_t header_bytes = 0;
  std::uint64_t record = 0;  ///< The address of the object that counts a View's copies.
};

/// Kokkos's live allocations, and what they held when they were last read.
class Allocations {
 public:
  explicit Allocations(std::uint64_t interface_version) : m_host(host_memory(interface_version)) {}

  /// Fills an allocation that is to be watched. Returns false if its space cannot be read.
  bool add(const std::string& space, const char* label, const void* start, std::size_t size,
           bool is_wanted);
  void remove(const void* start);

  /// The watched allocation that holds `address`, or null.
  Allocation* watched_at(const void* address);

  std::vector<Allocation*> watched(const std::function<bool(const Allocation&)>& is_chosen);

  /// Returns those that are new or have changed. No kernel or copy may be running.
  std::vector<ViewState> read(const std::vector<Allocation*>& chosen);

 private:
  Memory* memory_of(const std::string& space, Reach& reach);
  void list_targets(bool coarsely);

  std::map<const unsigned char*, Allocation> m_live;
  std::unordered_map<std::string, std::uint64_t> m_instances;
  std::vector<const unsigned char*> m_unlocated;
  std::set<std::uint64_t> m_high_halves;  ///< Of the addresses that allocations have had.
  std::unique_ptr<Memory> m_host;
  std::map<int, std::unique_ptr<Memory>> m_gpus;

  std::vector<Target> m_target_list;
  Targets m_targets;
  std::uint64_t m_edition = 0;
  bool m_has_changed = true;
};

}  // namespace ReduceX::Trace
