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
void locate(Allocation& allocation) {
  const unsigned char* const start = allocation.start;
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
  allocation.start = static_cast<const unsigned char*>(start);
  for (std::uint64_t half = number_of(start) >> 32;
       half <= (number_of(start) + size + largest_header) >> 32; ++half)
    m_high_halves.insert(half);
  allocation.raw_label = label;
  allocation.state = {as_text(label), 0, size, {}};
  allocation.name = name_for(allocation.state.label);
  if (!is_wanted) return true;
  allocation.memory = memory_of(space, allocation.reach);
  if (allocation.memory == nullptr) return false;
  allocation.state.instance = ++m_instances[allocation.state.label];
  m_unlocated.push_back(allocation.start);
  allocation.room = allocation.memory->room(start, size);
  allocation.memory->fill(const_cast<void*>(start), allocation.room);
  return true;
}

void Allocations::remove(const void* start) {
  m_has_changed |= m_live.erase(static_cast<const unsigned char*>(start)) != 0;
}

Allocation* Allocations::watched_at(const void* address) {
  const auto next = m_live.upper_bound(static_cast<const unsigned char*>(address));
  if (next == m_live.begin()) return nullptr;
  auto& [start, allocation] = *std::prev(next);
  const std::uint64_t offset = number_of(address) - number_of(start);
  const std::uint64_t end =
      std::max(allocation.room, allocation.header_bytes + allocation.state.bytes);
  return allocation.memory != nullptr && offset < end ? &allocation : nullptr;
}

std::vector<Allocation*> Allocations::watched(
    const std::function<bool(const Allocation&)>& is_chosen) {
  std::vector<Allocation*> chosen;
  for (auto& [start, allocation] : m_live) {
    if (allocation.memory != nullptr && is_chosen(allocation)) chosen.push_back(&allocation);
  }
  return chosen;
}

/// A coarse list is short, and shows only whether a word may be a pointer.
void Allocations::list_targets(bool coarsely) {
  m_target_list.clear();
  if (coarsely) {
    for (const std::uint64_t half : m_high_halves)
      m_target_list.push_back({{half << 32, 0xffffffff}, name_for("")});
  } else {
    for (const auto& [start, allocation] : m_live) {
      const std::uint64_t header = allocation.memory == nullptr ? largest_header : 0;
      m_target_list.push_back(
          {{number_of(start) + allocation.header_bytes, header + allocation.state.bytes},
           allocation.name});
      // A View holds its record's address, with a flag in the lowest bit.
      if (allocation.record != 0)
        m_target_list.push_back({{allocation.record, 1}, ~allocation.name});
    }
  }
  m_targets = Targets::of(m_target_list);
  ++m_edition;
  m_has_changed = coarsely;
}

std::vector<ViewState> Allocations::read(const std::vector<Allocation*>& chosen) {
  for (const unsigned char* start : std::exchange(m_unlocated, {})) {
    Allocation* const allocation = watched_at(start);
    if (allocation == nullptr || allocation->record != 0) continue;
    locate(*allocation);
    if (allocation->record != 0) m_high_halves.insert(allocation->record >> 32);
  }
  // Listing all allocations for each copy or freeing of one would take quadratic time.
  if (m_has_changed) list_targets(/*coarsely=*/64 * chosen.size() < m_live.size());
  std::map<Memory*, std::pair<std::vector<Reading>, std::vector<Allocation*>>> work;
  for (Allocation* allocation : chosen) {
    auto& [readings, owners] = work[allocation->memory];
    readings.push_back({allocation->start + allocation->header_bytes, allocation->state.bytes, {}});
    owners.push_back(allocation);
  }

  std::vector<ViewState> changed;
  for (auto& [memory, lists] : work) {
    auto& [readings, owners] = lists;
    memory->read(readings, m_targets, m_edition);
    if (m_has_changed && std::any_of(readings.begin(), readings.end(), [](const Reading& each) {
          return each.sums.for_pointers != 0;
        })) {
      list_targets(/*coarsely=*/false);
      for (Reading& reading : readings) reading.sums = {};
      memory->read(readings, m_targets, m_edition);
    }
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
