#pragma once

// How the lanes of a warp make fewer atomics of their terms. Any may call: they wait for no other.

#include <ReduceX/collective/Lanes.hpp>
#include <ReduceX/number/FewDoubles.hpp>

namespace ReduceX::Impl::Gpu {

/// A run is a row of neighbouring lanes that have the same `target`, and a lane leads if the next
/// has its target. Returns the leaders if the whole warp is here and most lanes lead, or else none.
template <class Device>
REDUCEX_IMPL_DEVICE typename Device::Mask find_runs(const void* target) {
  if (!Device::is_whole_warp()) return 0;
  const Lanes<Device> warp{0, Device::warp_size(), Device::lane()};
  const auto address = Packed<const void*>::of(target);
  bool leads = warp.rank() + 1 < warp.size();
  typename Device::Mask leaders = 0;
  REDUCEX_IMPL_UNROLL
  for (const std::uint32_t word : address.word) {  // The low half mostly says that few do.
    leads &= warp.of_rank(warp.rank() + 1, word) == word;
    leaders = static_cast<typename Device::Mask>(Device::vote(leads));
    if (2 * Device::count_votes(leaders) < warp.size()) return 0;
  }
  return leaders;
}

/// Gathers each run's sum in its first lane, and leaves the others zero, if all the sums fit.
template <class Device, int Levels>
REDUCEX_IMPL_DEVICE FewDoubles<Levels> sum_runs(typename Device::Mask leaders,
                                                FewDoubles<Levels> sum) {
  const Lanes<Device> warp{0, Device::warp_size(), Device::lane()};
  const bool is_first = (leaders << 1 >> warp.rank() & 1) == 0;
  // Each round doubles how far a lane has summed, and how far its run must reach for it to lead.
  FewDoubles<Levels> total = sum;
  bool exact = true;
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned distance = 1; leaders != 0; leaders &= leaders >> distance, distance *= 2) {
    const FewDoubles<Levels> other = warp.of_rank(warp.rank() + distance, total);
    exact &= total.try_join((leaders >> warp.rank() & 1) != 0 ? other : FewDoubles<Levels>{});
  }
  return Device::vote(!exact) != 0 ? sum : is_first ? total : FewDoubles<Levels>{};
}

/// 1 if the lane beside this one has a `row` that is more than three away, -1 if it has a nearer
/// one, and 0 if it is not here.
template <class Device>
REDUCEX_IMPL_DEVICE int lies_apart(std::uint64_t row) {
  const auto active = Device::active();
  const auto own = static_cast<std::uint32_t>(row),
             other = Gpu::shuffled<Device>(own, Device::lane() ^ 1, active);
  return (active >> (Device::lane() ^ 1) & 1) == 0 ? 0 : own - other + 3 > 6 ? 1 : -1;
}

/// Each lane has a row of terms for neighbouring `places`. If all have one `owner`, this deals them
/// out anew, so that neighbouring lanes have a row under one index. Its atomics are then one
/// instruction, which costs about the same for each 32 bytes that it touches at all.
template <class Device, unsigned Count>
REDUCEX_IMPL_DEVICE void trade_rows(const void* owner, std::uint64_t (&places)[Count],
                                    Strict (&terms)[Count]) {
  using Mask = typename Device::Mask;
  const Mask active = Device::active();
  const auto below = [&](unsigned lane) {
    return Device::count_votes(active & ((Mask{1} << lane) - 1));
  };
  if (Device::any(Gpu::shuffled<Device>(owner, first_lane<Device>(active), active) != owner,
                  active))
    return;
  struct Row {
    std::uint64_t first;
    Strict term[Count];
  } own{places[0], {}};
  for (unsigned k = 0; k < Count; ++k) own.term[k] = terms[k];
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k) {
    const unsigned item = k * Device::count_votes(active) + below(Device::lane()),
                   column = item % Count;
    unsigned from = 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned half = Device::warp_size() / 2; half != 0; half /= 2)
      from += below(from + half) <= item / Count ? half : 0;
    const Row row = Gpu::shuffled<Device>(own, from, active);
    places[k] = row.first + column;
    REDUCEX_IMPL_UNROLL
    for (unsigned c = 0; c < Count; ++c) terms[k] = c == column ? row.term[c] : terms[k];
  }
}

}  // namespace ReduceX::Impl::Gpu
