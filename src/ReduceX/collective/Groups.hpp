#pragma once

// The groups of threads that share a sum. All members of a group call each function together:
//
//   rank(), size()         a member's number, and how many there are
//   reduce(value[, join])  the join of all members' values
//   scan(value)            that, and the join of the lower ranks' values
//   any(yes), barrier()
//
// `T{}` is the identity of `join(value, other)`. Where that commutes to the bit, all get the same.

#include <ReduceX/collective/Lanes.hpp>
#include <vector>

namespace ReduceX::Impl {

/// The threads of one of Kokkos's host teams, which only scans. Kokkos has their `reduce`.
template <class Team>
struct HostTeam {
  const Team& team;

  template <class T>
  Gpu::Scanned<T> scan(const T& value) const {
    const auto rank = static_cast<std::size_t>(team.team_rank()),
               size = static_cast<std::size_t>(team.team_size());
    std::vector<const T*> room(rank == 0 ? size : 0);
    const T** values = room.data();
    team.team_broadcast(values, 0);
    values[rank] = &value;
    team.team_barrier();
    Gpu::Scanned<T> sums{};
    for (std::size_t k = 0; k < size; ++k) {
      if (k == rank) sums.before = sums.all;
      sums.all.add(*values[k]);
    }
    team.team_barrier();
    return sums;
  }
};

namespace Gpu {

/// The vector lanes of one thread of one of Kokkos's teams.
template <class Device>
REDUCEX_IMPL_DEVICE Lanes<Device> vector_lanes() {
  return Lanes<Device>::of(Device::row() * Device::threads() + Device::thread(), Device::threads());
}

/// One of Kokkos's teams. With `EachLane` every vector lane is a member. Otherwise a thread is one:
/// as in Kokkos, all its lanes make its calls, and are taken to agree.
template <class Device, bool EachLane>
struct Team {
  static constexpr int size_bits = 10;

  REDUCEX_IMPL_DEVICE unsigned rank() const { return EachLane ? lane() : Device::row(); }
  REDUCEX_IMPL_DEVICE unsigned size() const { return EachLane ? lanes() : Device::rows(); }
  REDUCEX_IMPL_DEVICE bool any(bool yes) const { return Device::barrier_with_any(yes); }
  REDUCEX_IMPL_DEVICE void barrier() const { Device::barrier(); }

  template <class T, class Join = Add>
  REDUCEX_IMPL_DEVICE T reduce(T value, const Join& join = {}) const {
    warp().join_to_first(value, join, step());
    return across_warps<false>(value, join, Ignore{}).all;
  }
  /// The first warp calls `meanwhile(all)` while the others wait. Only its first lane knows `all`.
  template <class T, class Meanwhile = Ignore>
  REDUCEX_IMPL_DEVICE Scanned<T> scan(T value, const Meanwhile& meanwhile = {}) const {
    T before = warp().scan_through(value, step());
    const Scanned<T> warps =
        across_warps<true>(warp().of_rank(warp().size() - 1, value), Add{}, meanwhile);
    if (lane() >= Device::warp_size()) before.add(warps.before);
    return {before, warps.all};
  }

 private:
  REDUCEX_IMPL_DEVICE static unsigned lane() {
    return Device::row() * Device::threads() + Device::thread();
  }
  REDUCEX_IMPL_DEVICE static unsigned lanes() { return Device::rows() * Device::threads(); }
  REDUCEX_IMPL_DEVICE static unsigned step() { return EachLane ? 1 : Device::threads(); }
  REDUCEX_IMPL_DEVICE static auto warp() { return Lanes<Device>::warp_of(lane(), lanes()); }

  /// The first lane of each warp gives its `total`. The first slot gets the join of all, and if
  /// this `Scans`, each other warp's gets that of the warps before it. Until the next call's
  /// barrier, a warp writes only its own. A scan's one lane must be alone, as it overwrites what it
  /// reads.
  template <bool Scans, class T, class Join, class Meanwhile>
  REDUCEX_IMPL_DEVICE static Scanned<T> across_warps(T total, const Join& join,
                                                     const Meanwhile& meanwhile) {
    auto& slots = Device::template team_shared<std::uint64_t[max_warps][3]>();
    static_assert(sizeof total <= sizeof slots[0]);
    const unsigned own = lane() / Device::warp_size();
    if (own != 0 && warp().rank() == 0) Impl::copy_bytes(slots[own], &total, sizeof total);
    Device::barrier();
    Scanned<T> sums{};
    if (Scans ? lane() == 0 : own == 0) {  // A whole warp takes fewer registers.
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned k = 1; k * Device::warp_size() < lanes(); ++k) {
        Impl::copy_bytes(&sums.all, slots[k], sizeof total);
        if (Scans) Impl::copy_bytes(slots[k], &total, sizeof total);
        join(total, sums.all);
      }
      if (lane() == 0) Impl::copy_bytes(slots[0], &total, sizeof total);
    }
    if (own == 0) meanwhile(total);
    Device::barrier();
    Impl::copy_bytes(&sums.all, slots[0], sizeof total);
    if (Scans) Impl::copy_bytes(&sums.before, slots[own], sizeof total), warp().barrier();
    return sums;
  }
};

}  // namespace Gpu

}  // namespace ReduceX::Impl
