#pragma once

#include <ReduceX/collective/Lanes.hpp>
#include <ReduceX/number/FewDoubles.hpp>

namespace ReduceX::Impl::Gpu {

/// A run is a row of neighbouring lanes that have the same `target`. If the whole warp is here,
/// most lanes are in runs, and their sums fit, this gathers each run's sum in its first lane. It
/// returns whether the caller still has a sum to add. Any lanes may call it: it waits for no other.
template <class Device, int Levels>
REDUCEX_IMPL_DEVICE bool sum_runs(const void* target, FewDoubles<Levels>& sum) {
  if (!Device::is_whole_warp()) return true;
  const unsigned lanes = Device::warp_size(), lane = Device::lane();
  const Lanes<Device> warp{0, lanes, lane};
  const auto address = Packed<const void*>::of(target);

  // A lane leads if the next has its target. The low half of that mostly says that few do.
  bool leads = lane + 1 < lanes;
  typename Device::Lanes leaders = 0;
  REDUCEX_IMPL_UNROLL
  for (const std::uint32_t word : address.word) {
    const std::uint32_t next = warp.of_rank(lane + 1, word);
    leads &= next == word;
    leaders = static_cast<typename Device::Lanes>(Device::vote(leads));
    if (2 * Device::count_votes(leaders) < lanes) return true;
  }
  const bool is_first = (leaders << 1 >> lane & 1) == 0;

  // Each round doubles how far a lane has summed, and how far its run must reach for it to lead.
  FewDoubles<Levels> total = sum;
  bool exact = true;
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned distance = 1; leaders != 0; leaders &= leaders >> distance, distance *= 2) {
    const FewDoubles<Levels> other = warp.of_rank(lane + distance, total);
    exact &= total.try_join((leaders >> lane & 1) != 0 ? other : FewDoubles<Levels>{});
  }
  if (Device::vote(!exact) != 0) return true;
  sum = total;
  return is_first;
}

}  // namespace ReduceX::Impl::Gpu
