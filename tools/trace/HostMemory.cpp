#include <malloc.h>
#include <sched.h>
#include <algorithm>
#include <future>

#include "HostKernel.hpp"
#include "Memory.hpp"

namespace ReduceX::Trace {

namespace {

/// Adds share `share` of `shares` of an allocation's words.
void add_share(const Reading& reading, std::uint64_t share, std::uint64_t shares,
               const Targets& targets, WordSums& sums) {
  using namespace Impl::Host;
  const auto kernel = REDUCEX_IMPL_KERNEL(best_instruction_set(), add_words, WordSums);
  constexpr std::uint64_t batch = 1024;  // It is still in the cache if it must be read again.
  const std::uint64_t words = reading.bytes / 8, last = words * (share + 1) / shares;
  for (std::uint64_t first = words * share / shares; first < last; first += batch) {
    const std::uint64_t end = std::min(first + batch, last);
    if (!kernel(reading.data, first, end, targets.envelope, sums)) continue;
    for (std::uint64_t k = first; k < end; ++k) {
      std::uint64_t word = 0;
      std::memcpy(&word, reading.data + 8 * k, sizeof word);
      sums.add_if_pointer(Impl::Fingerprint::seed_of(k), word, targets);
    }
  }
  if (share == 0) sums.add_end(reading.data, reading.bytes);
}

/// A thread is worth starting for some megabytes, on a core that this process may use.
std::uint64_t threads_for(const std::vector<Reading>& readings) {
  std::uint64_t bytes = 0;
  for (const Reading& reading : readings) bytes += reading.bytes;
  const std::uint64_t wanted = std::min<std::uint64_t>(bytes >> 22, 16);
  cpu_set_t cores;
  if (wanted < 2 || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::min<std::uint64_t>(wanted, CPU_COUNT(&cores));
}

class HostMemory final : public Memory {
 public:
  explicit HostMemory(bool may_align_by_hand) : m_may_align_by_hand(may_align_by_hand) {}

  std::size_t room(const void* start, std::size_t size) override {
    auto* const aligned = static_cast<char*>(const_cast<void*>(start));
    char* block = aligned;
    if (m_may_align_by_hand) {
      // Such a Kokkos keeps what malloc gave it just before the address that it hands on.
      char* kept = nullptr;
      std::memcpy(static_cast<void*>(&kept), aligned - sizeof kept, sizeof kept);
      const auto distance =
          reinterpret_cast<std::uintptr_t>(aligned) - reinterpret_cast<std::uintptr_t>(kept);
      if (distance <= 256) block = kept;
    }
    const std::size_t usable = malloc_usable_size(block), before = aligned - block;
    return std::clamp(usable - std::min(usable, before), size, size + largest_header);
  }

  void fill(void* start, std::size_t bytes) override { std::memset(start, fill_byte, bytes); }

  bool copy_start(void* to, const void* start, std::size_t bytes) override {
    if (room(start, 0) < bytes) return false;
    std::memcpy(to, start, bytes);
    return true;
  }

  void read(std::vector<Reading>& readings, const Targets& targets,
            std::uint64_t /*edition*/) override {
    const std::uint64_t threads = threads_for(readings);
    const auto read_share = [&](std::uint64_t share) {
      std::vector<WordSums> sums(readings.size());
      for (std::size_t i = 0; i < sums.size(); ++i)
        add_share(readings[i], share, threads, targets, sums[i]);
      return sums;
    };
    const auto add = [&](const std::vector<WordSums>& sums) {
      for (std::size_t i = 0; i < sums.size(); ++i) readings[i].sums += sums[i];
    };
    std::vector<std::future<std::vector<WordSums>>> others;
    for (std::uint64_t share = 1; share < threads; ++share)
      others.push_back(std::async(std::launch::async, read_share, share));
    add(read_share(0));
    for (auto& other : others) add(other.get());
  }

 private:
  bool m_may_align_by_hand;
};

}  // namespace

std::unique_ptr<Memory> host_memory(std::uint64_t interface_version) {
  constexpr std::uint64_t of_kokkos_4_5 = 20240906;
  return std::make_unique<HostMemory>(interface_version < of_kokkos_4_5);
}

}  // namespace ReduceX::Trace
