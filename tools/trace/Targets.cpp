#include "Targets.hpp"

#include <link.h>
#include <pthread.h>
#include <unistd.h>
#include <algorithm>
#include <numeric>

namespace ReduceX::Trace {

namespace {

/// The stack of the thread that first asks.
Addresses stack() {
  static const Addresses found = [] {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return Addresses{};
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    // Without a limit, a stack reaches down to the next mapping.
    const std::uint64_t span = std::min<std::uint64_t>(bytes, 1 << 26);
    return Addresses{reinterpret_cast<std::uintptr_t>(lowest) + bytes - span, span};
  }();
  return found;
}

/// The program and its libraries, which have the functions and their tables; the heap; the stack.
std::vector<Addresses> regions() {
  std::vector<Addresses> all{stack()};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        std::uint64_t span = 0;
        for (int i = 0; i < object->dlpi_phnum; ++i)
          span = std::max<std::uint64_t>(
              span, object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz);
        static_cast<std::vector<Addresses>*>(list)->push_back({object->dlpi_addr, span});
        return 0;
      },
      &all);
  // The heap follows the program, which is the first object. It may grow before this is asked
  // again.
  const std::uint64_t heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0)) + (1 << 28);
  constexpr std::uint64_t farthest_heap = std::uint64_t{1} << 40;
  if (heap_end - all[1].first < farthest_heap) all[1].span = heap_end - all[1].first;
  // Lower addresses are too much like ordinary integers.
  all.erase(std::remove_if(all.begin(), all.end(),
                           [](const Addresses& each) { return each.first >> 32 == 0; }),
            all.end());
  return all;
}

bool is_before(const Target& a, const Target& b) { return a.addresses.first < b.addresses.first; }

/// Parts the Targets into clusters at the widest gaps between them.
void find_clusters(std::vector<Target> list, Targets& targets) {
  std::sort(list.begin(), list.end(), is_before);
  std::vector<std::uint64_t> highest;  // Of the Targets up to each.
  highest.reserve(list.size());
  for (const auto& [addresses, name] : list)
    highest.push_back(
        std::max(addresses.first + addresses.span, highest.empty() ? 0 : highest.back()));
  const auto gap_before = [&](std::size_t i) {
    return i == 0 ? ~std::uint64_t{0}
                  : std::max(list[i].addresses.first, highest[i - 1]) - highest[i - 1];
  };
  std::vector<std::size_t> starts(list.size());
  std::iota(starts.begin(), starts.end(), 0);
  std::sort(starts.begin(), starts.end(),
            [&](std::size_t a, std::size_t b) { return gap_before(a) > gap_before(b); });
  starts.resize(std::min(starts.size(), std::size(targets.clusters)));
  starts.push_back(list.size());
  std::sort(starts.begin(), starts.end());
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::uint32_t first = Targets::megabyte_of(list[starts[i]].addresses.first);
    targets.clusters[i] = {first, Targets::megabyte_of(highest[starts[i + 1] - 1]) - first};
  }
  targets.envelope = {list[0].addresses.first, highest.back() - list[0].addresses.first};
}

}  // namespace

Targets Targets::of(std::vector<Target>& list) {
  Targets targets;
  targets.allocations = static_cast<unsigned>(list.size());
  constexpr std::uint64_t name_of_regions = 0x9b05688c2b3e6c1f;
  for (const Addresses& region : regions()) list.push_back({region, name_of_regions});
  std::sort(list.begin(), list.begin() + targets.allocations, is_before);
  std::sort(list.begin() + targets.allocations, list.end(), is_before);
  targets.all = list.data();
  targets.count = static_cast<unsigned>(list.size());
  if (!list.empty()) find_clusters(list, targets);
  return targets;
}

}  // namespace ReduceX::Trace
