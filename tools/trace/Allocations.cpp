#include "Allocations.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ReduceX::Trace {

namespace {

std::uint64_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// Kokkos tells a tool where a View's header begins, but the size of its data; of an empty View,
/// the size of the header. Other allocations have no header. A header is a pointer to a record, and
/// then the label. The record has the header's address, and after it the true size.
void locate(const unsigned char* start, Allocation& allocation) {
  allocation.is_located = true;
  struct {
    const unsigned char* record;
    char label[120];
  } header{};
  if (!allocation.memory->copy_start(&header, start, sizeof header)) return;
  std::string expected = allocation.raw_label;
  expected.resize(sizeof header.label - 1);
  if (header.record == nullptr || expected != std::string_view(header.label, expected.size()))
    return;

  struct {
    const void* functions;
    const unsigned char* start;
    std::size_t bytes;
  } record{};
  std::memcpy(&record, header.record, sizeof record);
  if (record.start != start) return;
  std::uint64_t& bytes = allocation.state.bytes;
  if (record.bytes == bytes) bytes = 0;
  allocation.header_bytes = record.bytes - bytes;
  allocation.record = number_of(header.record);
}

std::uint64_t name_for(const std::string& label) {
  std::uint64_t name = 0;
  for (std::size_t i = 0; i < label.size(); ++i) name += fingerprint_term(i, label[i]);
  return Impl::Fingerprint::mix(name + 1);
}

}  // namespace

Memory* Allocations::memory_of(const std::string& space, [[maybe_unused]] Reach& reach) {
  if (space == "Host") return m_host.get();
#ifdef REDUCEX_TRACE_HAS_GPU
  if (space.rfind(gpu_space_prefix(), 0) == 0) {
    reach = space == gpu_space_prefix() ? Reach::gpu : Reach::both;
    // Kokkos has just made the allocation's device the current one.
    std::unique_ptr<Memory>& memory = m_gpus[current_gpu()];
    if (!memory) memory = gpu_memory(current_gpu());
    return memory.get();
  }
#endif
  return nullptr;
}

bool Allocations::add(const std::string& space, const char* label, const void* start,
                      std::size_t size, bool is_wanted) {
  m_has_changed = true;
  Allocation& allocation = m_live[static_cast<const unsigned char*>(start)] = {};
  allocation.raw_label = label;
  allocation.state = {as_text(label), 0, size, {}};
  allocation.name = name_for(allocation.state.label);
  if (!is_wanted) return true;
  allocation.memory = memory_of(space, allocation.reach);
  if (allocation.memory == nullptr) return false;
  allocation.state.instance = ++m_instances[allocation.state.label];
  allocation.room = allocation.memory->room(start, size);
  allocation.memory->fill(const_cast<void*>(start), allocation.room);
  return true;
}

void Allocations::remove(const void* start) {
  m_has_changed |= m_live.erase(static_cast<const unsigned char*>(start)) != 0;
}

const Allocation* Allocations::watched_at(const void* address) const {
  const auto next = m_live.upper_bound(static_cast<const unsigned char*>(address));
  if (next == m_live.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(next);
  const std::uint64_t offset = number_of(address) - number_of(start);
  const std::uint64_t end =
      std::max(allocation.room, allocation.header_bytes + allocation.state.bytes);
  return allocation.memory != nullptr && offset < end ? &allocation : nullptr;
}

void Allocations::list_targets() {
  m_target_list.clear();
  for (auto& [start, allocation] : m_live) {
    const std::uint64_t name = allocation.name;
    if (allocation.memory == nullptr) {
      m_target_list.push_back({{number_of(start), largest_header + allocation.state.bytes}, name});
      continue;
    }
    if (!allocation.is_located) locate(start, allocation);
    m_target_list.push_back(
        {{number_of(start) + allocation.header_bytes, allocation.state.bytes}, name});
    // A View holds its record's address, with a flag in the lowest bit.
    if (allocation.record != 0) m_target_list.push_back({{allocation.record, 1}, ~name});
  }
  m_targets = Targets::of(m_target_list);
  ++m_edition;
  m_has_changed = false;
}

std::vector<ViewState> Allocations::read(const std::function<bool(const Allocation&)>& is_chosen) {
  if (m_has_changed) list_targets();
  std::map<Memory*, std::pair<std::vector<Reading>, std::vector<Allocation*>>> work;
  for (auto& [start, allocation] : m_live) {
    if (allocation.memory == nullptr || !is_chosen(allocation)) continue;
    auto& [readings, owners] = work[allocation.memory];
    readings.push_back({start + allocation.header_bytes, allocation.state.bytes, {}});
    owners.push_back(&allocation);
  }

  std::vector<ViewState> changed;
  for (auto& [memory, lists] : work) {
    auto& [readings, owners] = lists;
    memory->read(readings, m_targets, m_edition);
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const auto [fingerprint, words8, words4, for_pointers] = readings[i].sums;
      const std::uint64_t portable = fingerprint + for_pointers;
      Digest& digest = owners[i]->state.digest;
      const bool was_read = std::exchange(owners[i]->is_read, true);
      if (was_read && digest.fingerprint == fingerprint && digest.portable == portable) continue;
      digest = {fingerprint, portable, words8, words4};
      changed.push_back(owners[i]->state);
    }
  }
  // Addresses differ from run to run, so their order must not show.
  std::sort(changed.begin(), changed.end(), [](const ViewState& a, const ViewState& b) {
    return std::tie(a.label, a.instance) < std::tie(b.label, b.instance);
  });
  return changed;
}

}  // namespace ReduceX::Trace
