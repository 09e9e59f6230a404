#pragma once

// Runs one launch on one thread, each lane as a fiber. Several blocks are resident at a time, and
// their waves take turns. compiler/Places.cpp says how a wave keeps in step.

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <random>
#include <vector>

#include "Device.hpp"
#include "Fiber.hpp"

namespace HipOnCpu {

using Mask = std::uint64_t;
struct Block;

struct Wave {
  Block* block;
  unsigned first;             ///< The index of lane 0 in the block.
  unsigned place[wave_size];  ///< Twice the compiler's number, plus 1 at a barrier.
  Fiber fibers[wave_size];
  Mask active, to_run;
  // What lanes bring to a meeting is copied when it starts, since they go on to the next one.
  std::array<std::uint64_t, wave_size> offered, taken;
  Mask votes, ballot;
};

struct Block {
  static constexpr unsigned guard_bytes = 1024;  ///< Past the launch's LDS, these must stay junk.

  alignas(256) char lds[lds_bytes + guard_bytes];
  unsigned id[3], live_waves;
  std::vector<Wave*> at_barrier;
  unsigned barrier_place;
  int sum, voters, last_sum, last_voters;  ///< Of the votes at this barrier, and at the last.
};

class Machine {
 public:
  void run(const Launch& launch);

  // The rest is for the lane that is running.

  const Launch& launch() const { return m_launch; }
  Wave& wave() const { return *m_wave; }
  unsigned lane() const { return m_lane; }
  unsigned thread_id(unsigned axis) const { return m_thread_ids[m_wave->first + m_lane][axis]; }

  /// Returns when no lane of the wave is behind this place.
  void meet(unsigned place) { wait_at(2 * place); }
  /// Returns when the whole block is here.
  void barrier(unsigned place) { wait_at(2 * place + 1); }
  /// Now and then lets other waves run, since this one may be waiting for them.
  void pause(unsigned place) {
    if (--m_turn == 0) end_turn(place);
  }

  [[noreturn]] void fault(const char* what) const;

 private:
  static constexpr unsigned resident_lanes = 2 * max_block_size, resident_blocks = 8, ended = ~0U;

  static void lane_main();
  void start_next(Block& block);
  bool step();
  void arrive(unsigned place);
  void end(Block& block);
  void end_turn(unsigned place);

  void resume_next(Fiber& from) {
    if (!m_wave->to_run) return from.switch_to(m_scheduler);
    m_lane = std::countr_zero(m_wave->to_run);
    m_wave->to_run &= m_wave->to_run - 1;
    from.switch_to(m_wave->fibers[m_lane]);
  }

  void wait_at(unsigned place) {
    m_wave->place[m_lane] = place;
    resume_next(m_wave->fibers[m_lane]);
  }

  Block m_blocks[resident_blocks];
  Wave m_waves[resident_lanes / wave_size];
  unsigned m_thread_ids[max_block_size][3];
  Launch m_launch;
  std::vector<std::size_t> m_unstarted;  ///< Blocks, of which the last is next.
  std::deque<Wave*> m_ready;
  Fiber m_scheduler;
  Wave* m_wave;
  unsigned m_lane, m_turn;
  bool m_turn_ended, m_at_random;
  std::minstd_rand m_random;
};

/// The one on which this thread is running a kernel.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Machine* machine = nullptr;

}  // namespace HipOnCpu
