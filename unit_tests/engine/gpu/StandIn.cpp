#include "StandIn.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <stdexcept>

namespace Testing {

namespace {

class Barrier {
 public:
  void meet(unsigned threads) {
    std::unique_lock lock(m_mutex);
    const unsigned round = m_round;
    if (++m_arrived == threads) {
      m_arrived = 0;
      ++m_round;
      m_changed.notify_all();
    }
    m_changed.wait(lock, [&] { return m_round != round; });
  }

 private:
  std::mutex m_mutex;
  std::condition_variable m_changed;
  unsigned m_arrived = 0;
  unsigned m_round = 0;
};

struct Block {
  // Shared memory starts as rubbish, as on a device.
  Block(unsigned threads, std::size_t bytes)
      : shared(bytes + 1, 0x5a), offered(threads), warps(threads), groups(threads) {}
  std::vector<char> shared;
  std::array<std::uint64_t, 96> team_shared{};
  std::vector<std::vector<std::uint32_t>> offered;
  Barrier all;
  std::vector<Barrier> warps, groups;
};

thread_local Place own_place;
thread_local Block* own_block;

// Fewer blocks run at once than a grid has, and late ones first, which a kernel must survive.
constexpr unsigned resident_blocks = 3;

}  // namespace

const Place& place() { return own_place; }

void block_barrier() { own_block->all.meet(own_place.threads); }

bool any_in_block(bool yes) {
  own_block->offered[own_place.thread].assign(1, yes ? 1 : 0);
  block_barrier();
  for (const auto& offer : own_block->offered) yes |= offer[0] != 0;
  block_barrier();
  return yes;
}

std::uint64_t vote_in_warp(bool yes) {
  const unsigned lanes = own_place.warp_size, first = own_place.thread / lanes * lanes;
  Barrier& warp = own_block->warps[first / lanes];
  own_block->offered[own_place.thread].assign(1, yes ? 1 : 0);
  warp.meet(lanes);
  std::uint64_t votes = 0;
  for (unsigned k = 0; k < lanes; ++k)
    votes |= std::uint64_t{own_block->offered[first + k][0]} << k;
  warp.meet(lanes);
  return votes;
}

void shuffle_in_lanes(std::uint32_t* words, std::size_t count, unsigned from, unsigned first,
                      unsigned lanes) {
  const unsigned warp = own_place.thread / own_place.warp_size * own_place.warp_size;
  Barrier& group = own_block->groups[warp + first];
  own_block->offered[own_place.thread].assign(words, words + count);
  group.meet(lanes);
  if (from - first < lanes) {
    std::copy_n(own_block->offered[warp + from].begin(), count, words);
  } else {
    std::fill_n(words, count, 0x5a5a5a5a);
  }
  group.meet(lanes);
}

bool any_in_lanes(bool yes, unsigned first, unsigned lanes) {
  first += own_place.thread / own_place.warp_size * own_place.warp_size;
  own_block->offered[own_place.thread].assign(1, yes ? 1 : 0);
  own_block->groups[first].meet(lanes);
  for (unsigned k = 0; k < lanes; ++k) yes |= own_block->offered[first + k][0] != 0;
  own_block->groups[first].meet(lanes);
  return yes;
}

void StandInRuntime::launch(Gpu::Kernel kernel, unsigned grid, unsigned block_size,
                            std::size_t shared, Gpu::Stream /*stream*/, void** arguments) {
  ++launches;
  if (cost) m_clock += cost(grid, block_size);
  if (shared > m_device.shared_per_block) throw std::runtime_error("too much shared memory");
  if (!runs_kernels) return;
  const auto body = reinterpret_cast<void (*)(void**)>(const_cast<void*>(kernel));
  std::deque<Block> blocks;
  for (unsigned b = 0; b < grid; ++b) blocks.emplace_back(block_size, shared);
  std::vector<std::thread> threads;
  threads.reserve(resident_blocks * block_size);
  for (unsigned i = 0; i < std::min(grid, resident_blocks) * block_size; ++i) {
    threads.emplace_back([&, i] {
      for (unsigned turn = i / block_size; turn < grid; turn += resident_blocks) {
        own_block = &blocks[grid - 1 - turn];
        own_place = {i % block_size,
                     block_size,
                     grid - 1 - turn,
                     grid,
                     static_cast<unsigned>(m_device.warp_size),
                     own_block->shared.data(),
                     &own_block->team_shared};
        body(arguments);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

int StandInRuntime::blocks_per_multiprocessor(Gpu::Kernel /*kernel*/, int block_size,
                                              std::size_t shared) {
  ++queries;
  const int warps = (block_size + m_device.warp_size - 1) / m_device.warp_size;
  return std::min(
      {32, m_device.threads_per_multiprocessor / (warps * m_device.warp_size),
       static_cast<int>(m_device.shared_per_multiprocessor / std::max<std::size_t>(shared, 1))});
}

void* StandInRuntime::allocate(Gpu::Memory memory, std::size_t bytes) {
  ++allocations;
  void* const pointer = std::memset(new char[bytes], 0x5a, bytes);
  const std::lock_guard lock(m_mutex);
  m_live[pointer] = {memory, bytes};
  return pointer;
}

void StandInRuntime::free(Gpu::Memory memory, void* pointer, std::size_t bytes) {
  const std::lock_guard lock(m_mutex);
  if (m_live.at(pointer) != std::pair(memory, bytes))
    throw std::runtime_error("freed as something else");
  m_live.erase(pointer);
  delete[] static_cast<char*>(pointer);
}

std::size_t StandInRuntime::live_bytes() const {
  const std::lock_guard lock(m_mutex);
  std::size_t bytes = 0;
  for (const auto& entry : m_live) bytes += entry.second.second;
  return bytes;
}

std::set<Gpu::Memory> StandInRuntime::live_kinds() const {
  const std::lock_guard lock(m_mutex);
  std::set<Gpu::Memory> kinds;
  for (const auto& entry : m_live) kinds.insert(entry.second.first);
  return kinds;
}

void StandInRuntime::synchronize(Gpu::Stream stream) {
  ++syncs;
  if (has_failed) throw std::runtime_error("the kernel failed");
  const std::lock_guard lock(m_mutex);
  for (auto event = m_pending.begin(); event != m_pending.end();) {
    event = event->second == stream ? m_pending.erase(event) : std::next(event);
  }
}

void StandInRuntime::record(Gpu::Event event, Gpu::Stream stream) {
  const std::lock_guard lock(m_mutex);
  m_pending[event] = stream;
  *static_cast<double*>(event) = m_clock;
}

bool StandInRuntime::has_happened(Gpu::Event event) {
  const std::lock_guard lock(m_mutex);
  return m_pending.count(event) == 0;
}

void StandInRuntime::wait_on_host(Gpu::Event event) {
  const std::lock_guard lock(m_mutex);
  m_pending.erase(event);
}

}  // namespace Testing
