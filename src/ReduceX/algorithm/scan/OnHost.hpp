#pragma once

// A scan on host threads. Each sums its chunk, and then scans it from the sum of the earlier ones.

#include <ReduceX/algorithm/scan/host/BatchScan.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>
#include <vector>

namespace ReduceX::Impl::Scan {

/// One thread, in one pass, scans so many terms sooner than two start twice.
inline constexpr std::uint64_t shortest_chunk = 4096;

template <class T, class Space, class Domain, class F, class Total>
void on_host(const Space& space, const Domain& domain, const F& functor, bool inclusive,
             const Total& total) {
  const auto chunks = std::clamp<std::uint64_t>(domain.length / shortest_chunk, 1,
                                                static_cast<std::uint64_t>(space.concurrency()));
  const auto border = [&](std::uint64_t chunk) { return domain.border(chunk, chunks); };
  std::vector<Exact<T>> before(chunks);
  if (chunks > 1) {
    Host::run_chunks(space, chunks, [&](std::uint64_t chunk) {
      if (chunk + 1 < chunks)
        before[chunk + 1] = Scan::sum_stretch<T>(domain, functor, border(chunk), border(chunk + 1));
    });
    for (std::uint64_t chunk = 2; chunk < chunks; ++chunk) before[chunk].add(before[chunk - 1]);
  }
  Host::run_chunks(space, chunks, [&](std::uint64_t chunk) {
    Scan::scan_stretch<T>(domain, functor, border(chunk), border(chunk + 1), inclusive,
                          before[chunk], chunk + 1 == chunks ? total : Total{});
  });
  record_launch(Kind::scan, {Engine::host, static_cast<std::int64_t>(chunks)});
}

}  // namespace ReduceX::Impl::Scan
