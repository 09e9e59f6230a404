#include "Machine.hpp"

#include <xmmintrin.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>
#include <utility>

#include "Settings.hpp"
#include "Watchdog.hpp"

namespace HipOnCpu {

namespace {

void split_index(std::size_t index, dim3 size, unsigned (&id)[3]) {
  id[0] = index % size.x;
  id[1] = index / size.x % size.y;
  id[2] = index / size.x / size.y;
}

}  // namespace

void Machine::fault(const char* what) const {
  report(what + (", in block " + std::to_string(m_wave->block->id[0])), m_launch.kernel->name);
}

void Machine::lane_main() {
  const Launch& launch = machine->m_launch;
  reinterpret_cast<void (*)(void**)>(launch.kernel->address)(launch.arguments);
  machine->wait_at(ended);
}

void Machine::start_next(Block& block) {
  if (m_unstarted.empty()) return;
  split_index(m_unstarted.back(), m_launch.grid, block.id);
  m_unstarted.pop_back();
  const unsigned threads = m_launch.threads(), count = (threads + wave_size - 1) / wave_size;
  block.live_waves = count;
  std::memset(block.lds, junk, m_launch.lds() + Block::guard_bytes);
  for (unsigned w = 0; w < count; ++w) {
    Wave& each = m_waves[(&block - m_blocks) * count + w];
    each.block = &block;
    each.first = w * wave_size;
    std::ranges::fill(each.place, ended);
    for (unsigned l = 0; l < std::min(wave_size, threads - each.first); ++l) {
      each.fibers[l].start(lane_main);
      each.place[l] = 0;
    }
    m_ready.push_back(&each);
  }
}

void Machine::end(Block& block) {
  const char* guard = block.lds + m_launch.lds();
  if (std::count(guard, guard + Block::guard_bytes, junk) != Block::guard_bytes)
    fault("a store went past the LDS that the launch asked for");
  Watchdog::block_ended();
  start_next(block);
}

/// The wave has come to a barrier or ended. As on the hardware, ended lanes are not waited for.
void Machine::arrive(unsigned place) {
  Block& block = *m_wave->block;
  if (place == ended) {
    --block.live_waves;
  } else {
    if (block.at_barrier.empty()) block.barrier_place = place;
    block.at_barrier.push_back(m_wave);
    bool apart = false;
    for (const unsigned each : m_wave->place)
      apart |= each % 2 == 1 && each != ended && each != block.barrier_place;
    if (apart) fault("deadlock: threads wait at different barriers");
  }
  if (block.at_barrier.size() != block.live_waves) return;
  block.last_sum = std::exchange(block.sum, 0);
  block.last_voters = std::exchange(block.voters, 0);
  m_ready.insert(m_ready.begin(), block.at_barrier.begin(), block.at_barrier.end());
  block.at_barrier.clear();
}

/// Runs the wave's hindmost lanes to their next places. Returns whether it can go on.
bool Machine::step() {
  Wave& wave = *m_wave;
  const unsigned first = std::ranges::min(wave.place);
  Mask lanes = 0;
  for (unsigned l = 0; l < wave_size; ++l) lanes |= Mask{wave.place[l] == first} << l;
  wave.active = wave.to_run = lanes;
  wave.ballot = wave.votes & lanes;
  wave.votes &= ~lanes;
  wave.taken = wave.offered;
  resume_next(m_scheduler);

  const unsigned next = std::ranges::min(wave.place);
  if (next % 2 == 0) return true;
  arrive(next);
  return false;
}

void Machine::end_turn(unsigned place) {
  m_turn = m_at_random ? 1 + m_random() % 32 : 256;
  m_turn_ended = true;
  meet(place);
}

void Machine::run(const Launch& launch) {
  const Watchdog watchdog(launch.kernel->name);
  m_launch = launch;
  const unsigned threads = launch.threads();
  for (unsigned t = 0; t < threads; ++t) split_index(t, launch.block, m_thread_ids[t]);
  m_unstarted.resize(std::size_t{launch.grid.x} * launch.grid.y * launch.grid.z);
  std::iota(m_unstarted.rbegin(), m_unstarted.rend(), 0);

  // No earlier launch has a say in the order, so a test that fails also fails when run alone.
  std::seed_seq seed{settings().seed, launch.grid.x, threads};
  m_random.seed(seed);
  m_at_random = settings().seed != 0;
  m_turn = 1;
  if (m_at_random) std::ranges::shuffle(m_unstarted, m_random);

  const unsigned fit = resident_lanes / std::max(wave_size, std::bit_ceil(threads));
  for (unsigned b = 0; b < std::min(resident_blocks, fit); ++b) start_next(m_blocks[b]);
  while (!m_ready.empty()) {
    if (m_at_random) std::swap(m_ready.front(), m_ready[m_random() % m_ready.size()]);
    m_wave = m_ready.front();
    m_ready.pop_front();
    m_turn_ended = false;
    bool goes_on = step();
    while (goes_on && !m_turn_ended && !(m_at_random && m_random() % 8 == 0)) goes_on = step();
    if (goes_on) m_ready.push_back(m_wave);
    if (m_wave->block->live_waves == 0) end(*m_wave->block);
  }
}

void run(const Launch& launch) {
  // Pooled, since stacks are slow to map and streams may come and go.
  static std::mutex mutex;
  static auto& pool = *new std::vector<Machine*>;
  std::unique_lock lock(mutex);
  if (pool.empty()) pool.push_back(new Machine{});
  machine = pool.back();
  pool.pop_back();
  lock.unlock();
  _mm_setcsr(_MM_MASK_MASK);  // A GPU does not take on the host's rounding or flushing.
  machine->run(launch);
  lock.lock();
  pool.push_back(machine);
}

}  // namespace HipOnCpu
