// What a retargeted kernel calls. The linker reports any other intrinsic or library call by name.

#include <cmath>
#include "Machine.hpp"

using namespace HipOnCpu;

namespace {

Mask ballot(unsigned place, bool vote) {
  machine->wave().votes |= Mask{vote} << machine->lane();
  machine->meet(place);
  return machine->wave().ballot;
}

const Block& block_vote(unsigned place, int vote) {
  Block& block = *machine->wave().block;
  block.sum += vote;
  ++block.voters;
  machine->barrier(place);
  return block;
}

Mask lower_lanes() { return (Mask{1} << machine->lane()) - 1; }

std::size_t along(unsigned axis, dim3 size) { return std::array{size.x, size.y, size.z}[axis]; }

}  // namespace

extern "C" {

// Memory.

char* hipcpu_lds() { return machine->wave().block->lds; }
void hipcpu_before_atomic(unsigned place) { machine->pause(place); }
bool hipcpu_amdgcn_is_shared(const char* at) {
  return at >= hipcpu_lds() && at < hipcpu_lds() + lds_bytes;
}
bool hipcpu_amdgcn_is_private(const char* at) {
  return machine->wave().fibers[machine->lane()].holds(at);
}

// Barriers and votes.

void hipcpu_meet(unsigned place) { machine->meet(place); }
void hipcpu_amdgcn_wave_barrier(unsigned place) { machine->meet(place); }
void hipcpu_amdgcn_s_barrier(unsigned place) { machine->barrier(place); }
int hipcpu_ockl_wgred_add_i32(unsigned place, int vote) { return block_vote(place, vote).last_sum; }
int hipcpu_ockl_wgred_or_i32(unsigned place, int vote) {
  return block_vote(place, vote).last_sum != 0;
}
int hipcpu_ockl_wgred_and_i32(unsigned place, int vote) {
  const Block& block = block_vote(place, vote);
  return block.last_sum == block.last_voters;
}
Mask hipcpu_amdgcn_ballot_i64(unsigned place, int vote) { return ballot(place, vote); }
unsigned hipcpu_amdgcn_ballot_i32(unsigned place, int vote) { return ballot(place, vote); }
int hipcpu_ockl_wfany_i32(unsigned place, int vote) { return ballot(place, vote) != 0; }
int hipcpu_ockl_wfall_i32(unsigned place, int vote) { return ballot(place, !vote) == 0; }

// Shuffles. compiler/Shuffles.cpp explains the mark, which is bit 32.

std::uint64_t hipcpu_shuffle_marked(unsigned place, unsigned address, std::uint64_t value) {
  // The hardware gives 0, which hides in a sum. This is a large integer, and a NaN of either size.
  constexpr std::uint64_t undefined = 0x1'7ffd'a5a5;
  Wave& wave = machine->wave();
  wave.offered[machine->lane()] = value;
  machine->meet(place);
  const unsigned from = address / 4 % wave_size;
  return wave.active >> from & 1 ? wave.taken[from] : undefined;
}
void hipcpu_use_shuffled(unsigned marked, const char* stored_at) {
  if (marked && !hipcpu_amdgcn_is_private(stored_at))
    machine->fault("a value that was shuffled from an inactive lane is used");
}

// Where a lane is, and the bit counts of ROCm's library.

unsigned hipcpu_amdgcn_mbcnt_lo(unsigned mask, unsigned base) {
  return base + std::popcount(mask & lower_lanes());
}
unsigned hipcpu_amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
  return base + std::popcount(mask & lower_lanes() >> 32);
}
// NOLINTBEGIN(bugprone-reserved-identifier): the names are ROCm's.
std::size_t __ockl_get_local_id(unsigned axis) { return machine->thread_id(axis); }
std::size_t __ockl_get_group_id(unsigned axis) { return machine->wave().block->id[axis]; }
std::size_t __ockl_get_local_size(unsigned axis) { return along(axis, machine->launch().block); }
std::size_t __ockl_get_num_groups(unsigned axis) { return along(axis, machine->launch().grid); }
unsigned __ockl_lane_u32() { return machine->lane(); }
unsigned __ockl_clz_u32(unsigned word) { return std::countl_zero(word); }
std::uint64_t __ockl_clz_u64(std::uint64_t word) { return std::countl_zero(word); }
// NOLINTEND(bugprone-reserved-identifier)

}  // extern "C"

extern "C" double hipcpu_flush(double value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0, value) : value;
}
