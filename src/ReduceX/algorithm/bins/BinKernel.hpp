#pragma once

#include <ReduceX/algorithm/bins/Bins.hpp>
#include <ReduceX/call/PolicyTraits.hpp>

namespace ReduceX::Impl {

template <bool Private, class Space, class Domain, class F, class AllBins>
struct BinKernel;

/// Each team takes a contiguous part of the domain. With `Private`, it has bins of its own in its
/// scratch memory, and adds them to the common ones at the end.
template <bool Private, class Space, class Domain, class F, std::size_t... R, class... Each>
struct BinKernel<Private, Space, Domain, F, Leaves<std::index_sequence<R...>, Each...>> {
  using AllBins = Leaves<std::index_sequence<R...>, Each...>;
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;
  static constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  static constexpr int level = on_host ? 1 : 0;

  Domain domain;
  F functor;
  AllBins common;

  /// With room to align them.
  std::size_t bytes() const {
    return (((common[At<R>{}].impl_bins.size() + 1) * sizeof(Each::impl_identity())) + ...);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto thread = static_cast<std::uint64_t>(team.team_rank());
    const auto threads = static_cast<std::uint64_t>(team.team_size());
    AllBins bins = common;
    ((bins[At<R>{}].impl_bins.sharing = Sharing::everybody), ...);  // As a constant.
    if constexpr (Private) (prepare(team, bins[At<R>{}]), ...), team.team_barrier();

    const std::uint64_t share =
        (domain.length - 1) / static_cast<std::uint64_t>(team.league_size()) + 1;
    const std::uint64_t first = share * static_cast<std::uint64_t>(team.league_rank());
    const std::uint64_t end = first + share < domain.length ? first + share : domain.length;
    const auto step = domain.point(threads);
    auto point = domain.point(first + thread);
    for (std::uint64_t flat = first + thread; flat < end; flat += threads) {
      Impl::call_at(functor, domain.arguments(point), bins[At<R>{}]...);
      domain.advance(point, step);
    }

    if constexpr (Private) {
      team.team_barrier();
      (hand_in(team, bins[At<R>{}], common[At<R>{}]), ...);
      team.team_barrier();  // The scratch memory goes to the next team.
    }
  }

  template <class One>
  KOKKOS_FORCEINLINE_FUNCTION static void hand_in(const Team& team, One& own, const One& all) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, own.impl_bins.size()),
                         [&](std::uint64_t w) { all.impl_add(w, own.impl_bins.words[w]); });
  }

  template <class One>
  KOKKOS_FORCEINLINE_FUNCTION static void prepare(const Team& team, One& bins) {
    using Word = decltype(One::impl_identity());
    bins.impl_bins.sharing = on_host ? Sharing::nobody : Sharing::team;
    bins.impl_bins.words = static_cast<Word*>(
        team.team_scratch(int{level})
            .get_shmem_aligned(bins.impl_bins.size() * sizeof(Word), sizeof(Word)));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, bins.impl_bins.size()),
                         [&](std::uint64_t w) { bins.impl_bins.words[w] = One::impl_identity(); });
  }
};

/// Runs nothing, and returns false, if private bins would not fit.
template <bool Private, class Space, class Domain, class F, class AllBins>
bool run_bin_kernel(const Space& space, const Domain& domain, const F& functor,
                    const AllBins& common) {
  using Kernel = BinKernel<Private, Space, Domain, F, AllBins>;
  const Kernel kernel{domain, functor, common};
  // Every GPU gives a block 48 KB, of which Kokkos needs some. A host's cache is larger.
  if (Private && kernel.bytes() > (Kernel::on_host ? 1024 : 43) * 1024) return false;
  const auto bytes = static_cast<int>(kernel.bytes());
  const auto with_bins = [&](Kokkos::TeamPolicy<Space> teams) {
    return Private ? teams.set_scratch_size(Kernel::level, Kokkos::PerTeam(bytes)) : teams;
  };

  const int size =
      Kernel::on_host
          ? 1
          : std::min(512, with_bins({space, 1, 1}).team_size_max(kernel, Kokkos::ParallelForTag{}));
  // A team should have more indices than bin words to set up.
  const auto resident = static_cast<std::uint64_t>(std::max(1, space.concurrency() / size));
  const std::uint64_t worthwhile =
      domain.length /
      std::max<std::uint64_t>(static_cast<std::uint64_t>(size), Private ? kernel.bytes() / 32 : 0);
  const auto league = static_cast<int>(std::clamp<std::uint64_t>(worthwhile, 1, resident));
  Unseen::loop(with_bins({space, league, size}), kernel);
  return true;
}

}  // namespace ReduceX::Impl
