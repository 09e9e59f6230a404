#pragma once

#include <ReduceX/collective/WarpJoin.hpp>
#include <ReduceX/number/FewDoubles.hpp>

namespace ReduceX::Impl::Gpu {

/// A run is a row of neighbouring lanes that have the same `target`. If most lanes are in runs, and
/// their sums fit, this gathers each run's sum in its first lane. It returns whether the caller
/// still has a sum to add. Any lanes of a warp may call it, and it waits for no other.
template <class Device, int Levels>
REDUCEX_IMPL_DEVICE bool sum_runs(const void* target, FewDoubles<Levels>& sum) {
  using Lanes = typename Device::Lanes;
  const Lanes active = Device::active_lanes();
  const unsigned lane = Device::lane();
  const auto address = Packed<const void*>::of(target);

  bool follows = (static_cast<Lanes>(active << 1) >> lane & 1) != 0;
  const unsigned before = follows ? lane - 1 : lane;
  Lanes followers = 0;
  REDUCEX_IMPL_UNROLL
  for (const std::uint32_t word : address.word) {
    follows &= Device::shuffle_among(active, word, before) == word;
    followers = Device::vote_among(active, follows);
    if (2 * Device::count(followers) < Device::count(active)) return true;
  }

  const Lanes above = followers >> lane >> 1;
  const unsigned later = Device::count(above & ~(above + 1));  // The lanes after this in its run.
  FewDoubles<Levels> total = sum;
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned distance = 1; followers != 0; followers &= followers >> distance, distance *= 2) {
    auto packed = Packed<FewDoubles<Levels>>::of(total);
    REDUCEX_IMPL_UNROLL
    for (std::uint32_t& word : packed.word)
      word = Device::shuffle_among(active, word, distance <= later ? lane + distance : lane);
    FewDoubles<Levels> other;
    packed.unpack(other);
    if (distance <= later) total.join(other);
  }
  if (Device::vote_among(active, !follows && total.is_spoilt()) != 0) return true;
  sum = total;
  return !follows;
}

}  // namespace ReduceX::Impl::Gpu
