#pragma once

// The last steps of a result that is merged between processes. They are taken on the host.

#include <ReduceX/engine/parts/ExactPart.hpp>
#include <ReduceX/engine/parts/Reduction.hpp>
#include <ReduceX/exact/MergedSum.hpp>
#include <vector>

namespace ReduceX::Impl {

/// Copies to `to`, which is in `MemorySpace`, and waits.
template <class MemorySpace, class Space, class T>
void copy_from_host([[maybe_unused]] const Space& space, void* to, const T* from,
                    std::size_t count) {
  if (count == 0) return;
  if constexpr (std::is_same_v<MemorySpace, Kokkos::HostSpace>) {
    std::memcpy(to, from, count * sizeof(T));
  } else {
    Kokkos::deep_copy(space,
                      Kokkos::View<char*, MemorySpace>(static_cast<char*>(to), count * sizeof(T)),
                      Kokkos::View<const char*, Kokkos::HostSpace>(
                          reinterpret_cast<const char*>(from), count * sizeof(T)));
    space.fence();
  }
}

/// Follows one part through a call. Any but a merged result's needs nothing.
template <class Part>
struct Merging {
  void begin(Part& /*part*/) {}
  template <class Space, class Result>
  void end(const Space& /*space*/, const Part& /*part*/, const Result& /*result*/) {}
};

template <class Local>
struct Merging<UnroundedPart<Local>> {
  std::vector<FixedPoint<typename Local::Span>> sums;

  void begin(UnroundedPart<Local>& part) {
    sums.resize(static_cast<std::size_t>(part.lanes()));
    part.sums = sums.data();
  }

  template <class Space, class Reducer>
  void end(const Space& space, const Local& part, const Reducer& reducer) {
    reducer.impl_merge()("ReduceX::Mpi::ExactSum", sums.data(), sums.size());
    if (part.unrounded() != nullptr) {
      return Impl::copy_from_host<typename Local::Space>(space, part.unrounded(), sums.data(),
                                                         sums.size());
    }
    std::vector<typename Local::Span::Scalar> rounded;
    rounded.reserve(sums.size());
    for (const auto& sum : sums) rounded.push_back(round_sum(sum));
    Impl::copy_from_host<typename Local::Space>(space, part.rounded(), rounded.data(), sums.size());
  }
};

/// Calls `run(reduction)`, and then merges the results that ask for it, in order.
template <class Space, std::size_t... I, class... Parts, class Run, class... Results>
void run_and_merge(const Space& space, ReductionOf<std::index_sequence<I...>, Parts...> reduction,
                   const Run& run, const Results&... results) {
  Tuple<Merging<Parts>...> each;
  (Impl::get<I>(each).begin(reduction.template part<I>()), ...);
  run(reduction);
  (Impl::get<I>(each).end(space, reduction.template part<I>(), results), ...);
}

}  // namespace ReduceX::Impl
