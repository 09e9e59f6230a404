#pragma once

// Checks the offsets of segmented_sum, and picks its engine.

#include <ReduceX/algorithm/segmented/OnGpu.hpp>
#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <ReduceX/kokkos/Unseen.hpp>

namespace ReduceX::Impl::Segmented {

/// `offsets` is the View of the problem's offsets.
template <class Space, class Offsets, class Problem>
void dispatch(const Space& space, const Offsets& offsets, Problem problem) {
  constexpr bool has_terms = Problem::can_reread;
  const OffsetRules rules{std::numeric_limits<typename Offsets::non_const_value_type>::max(),
                          has_terms};
  const ToolsScope tools(Seen::reduction, space, segmented_name);
  Segments& segments = problem.where;
  segments.end = std::min(segments.end, rules.largest);
  const auto check = [&](const Indices& on_host, const Host::Workers& workers) {
    if (!has_terms) set_ends(segments, rules, {on_host[0], on_host[segments.count]});
    if (const auto misfit =
            find_misfit({segments.count, on_host, segments.first, segments.end}, workers))
      refuse_offsets(segments, rules, *misfit);
  };

  if constexpr (SpaceTraits<Space>::is_gpu) {
    using Device = DeviceOf<Space>;
    using Bounds = Kokkos::LaunchBounds<block_size>;

    const Caller caller{segmented_name};
    if constexpr (!has_terms)
      set_ends(segments, rules,
               Segmented::ends_on_gpu<Device, Bounds>(Device::launcher(space, caller), segments));
    if (const auto misfit =
            Segmented::on_gpu<Device, Bounds>(Device::launcher(space, caller), problem, block_size))
      refuse_offsets(segments, rules, *misfit);
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    check(segments.offsets, Host::Workers::of(space));
    Segmented::run_job(segments, TermWork(problem), Host::Workers::of(space));
  } else {
    using Index = typename Offsets::non_const_value_type;
    std::vector<Index> copy(offsets.extent(0));
    Unseen::copy(space, Kokkos::View<Index*, Kokkos::HostSpace>(copy.data(), copy.size()), offsets);
    check({copy.data(), segments.offsets.wide}, {1, {}});
    Unseen::loop(space, segments.count, ExactSegment<Problem>{problem});
    space.fence();
  }
}

}  // namespace ReduceX::Impl::Segmented
