#pragma once

// A scan over a TeamThreadRange, a ThreadVectorRange or a TeamVectorRange.

#include <ReduceX/algorithm/nested/Members.hpp>
#include <ReduceX/algorithm/scan/Dispatch.hpp>
#include <ReduceX/algorithm/scan/gpu/NestedScan.hpp>

namespace ReduceX::Impl::Scan {

/// A host thread's `domain` is its own stretch of the range.
template <class T, class Range, class Domain, class F, class Total>
void in_host_team(const Range& range, const Domain& domain, const F& functor, const Total& total) {
  if constexpr (has_team<Range>) {
    if (!Impl::is_alone(range)) {
      const auto& team = Impl::team_of(range);
      auto sums = HostTeam<Plain<decltype(team)>>{team}.scan(
          Scan::sum_stretch<T>(domain, functor, 0, domain.length));
      Scan::scan_stretch<T>(domain, functor, 0, domain.length, false, sums.before, Output<void>{});
      team.team_barrier();
      return total.store(0, sums.all);
    }
  }
  Exact<T> before;
  Scan::scan_stretch<T>(domain, functor, 0, domain.length, false, before, total);
}

template <class Range, class F, class T, class Where>
KOKKOS_FORCEINLINE_FUNCTION void scan_nested(const Range& range, const F& functor,
                                             const ExactSum<T, Where>& reducer) {
  using Index = typename Nesting<Range>::Index;
  if constexpr (Checked<T, F, List<Index&>>::fits) {
    using Box = Domain<Index, Index, 1, true>;
    using Offset = typename Box::Offset;
    const auto lower = static_cast<Offset>(range.start);
    const Offset count = range.start < range.end ? static_cast<Offset>(range.end) - lower : 0;
    [[maybe_unused]] const Box domain{{lower}, {count}, count};
    const auto total = reducer.impl_output();
    if (!total.template takes<FixedFormat<T>>())
      Kokkos::abort("ReduceX::parallel_scan: an unrounded total must be a Superaccumulator");
    if constexpr (is_host_range<Range>) {
      static_assert(Range::increment == 1,
                    REDUCEX_IMPL_UNKNOWN_KOKKOS("shares out a nested range"));
      if constexpr (!in_device_code) Scan::in_host_team<T>(range, domain, functor, total);
    } else {
      static_assert(is_gpu_range<Range>,
                    "ReduceX::parallel_scan: a nested scan needs a host, CUDA or HIP back end");
      if constexpr (in_device_code)
        Scan::in_group<T>(Impl::gpu_members<Range>(), domain, functor, total);
    }
  }
}

}  // namespace ReduceX::Impl::Scan
