#pragma once

// Picks the engine for a reduction along axes, and merges its results across ranks.

#include <ReduceX/algorithm/axes/OnGpu.hpp>
#include <ReduceX/algorithm/axes/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Unseen.hpp>

namespace ReduceX::Impl::Along {

/// On a space with no engine, each result gets one thread.
template <class Problem, class F, class Reduction, class Results = typename Reduction::EachResult>
struct EachAlone;
template <class Problem, class F, class Reduction, std::size_t... R>
struct EachAlone<Problem, F, Reduction, std::index_sequence<R...>> {
  Problem problem;
  F functor;
  Reduction reduction;

  KOKKOS_FUNCTION void operator()(std::uint64_t k) const {
    const auto point = problem.kept.point(k);
    typename Reduction::Values values;
    typename Reduction::Totals totals;
    reduction.init(functor, values);
    typename Problem::Reduced::Point along{};
    for (std::uint64_t r = 0; r < problem.reduced.length;
         ++r, problem.reduced.advance(along, {{1}}))
      add(problem.indices(point, along), values, totals);
    problem.store_values(reduction, functor, point, values);
    reduction.for_exact([&](auto i, const auto& part) {
      for (int c = 0; c < part.components(); ++c) problem.store(i, point, c, totals[i].sum[c]);
    });
  }

  template <std::size_t... A, class... Indices>
  KOKKOS_FUNCTION void add(Leaves<std::index_sequence<A...>, Indices...> indices,
                           typename Reduction::Values& values,
                           typename Reduction::Totals& totals) const {
    typename Reduction::Kept kept;
    typename Reduction::Terms terms;
    REDUCEX_IMPL_MAY_NARROW
    functor(indices[At<A>{}]..., reduction.open(At<R>{}, values, kept, terms)...);
    REDUCEX_IMPL_END_NARROW
    reduction.close(values, kept, terms);
    reduction.add_to(totals, kept, terms);
  }
};

/// Copies dense elements from the host to their places, wherever those are. It waits.
template <class Space, class Kept>
void deliver([[maybe_unused]] const Space& space, const Kept& kept,
             const Target<Kept::rank>& target, const void* dense) {
  Spread<Kept> spread{kept, target, static_cast<const char*>(dense)};
  if (target.is_on_host) {
    for (std::uint64_t k = 0; k < kept.length; ++k) spread(k);
    return;
  }
  using Device = Kokkos::DefaultExecutionSpace;
  Device device;
  if constexpr (std::is_same_v<Space, Device>) device = space;
  const auto copy = Unseen::zeros<Kokkos::View<char*, Device::memory_space>>(
      device, "ReduceX::results", kept.length * target.element_bytes);
  Kokkos::deep_copy(device, copy,
                    Kokkos::View<const char*, Kokkos::HostSpace>(spread.dense, copy.size()));
  spread.dense = copy.data();
  Unseen::loop(device, kept.length, spread);
  device.fence();
}

/// What a call says beside its problem.
struct Call {
  Caller caller;
  const Hints& hints;
  int rank;
};

template <class Bounds, class Space, class Problem, class F, class Reduction>
void reduce(const Call& call, const Space& space, const Problem& problem, const F& functor,
            const Reduction& reduction, Alone /*ranks*/ = {}) {
  if (problem.kept.length == 0) return;
  Request request = reduction.request({}, defaults_of<Space>(), call.hints, call.rank,
                                      problem.kept.length * problem.reduced.length);
  request.caller = call.caller, request.host_may_join = false, request.along_axes = true;
  if constexpr (SpaceTraits<Space>::is_gpu) {
    Along::on_gpu<DeviceOf<Space>, Bounds>(DeviceOf<Space>::launcher(space, request), problem,
                                           functor, reduction);
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    Impl::run_unsteered(request, space,
                        [&] { Along::on_host(space, problem, functor, reduction); });
  } else {
    using Bytes = Kokkos::View<char*, typename Space::memory_space>;
    Problem staged = problem;
    Bytes rooms[std::extent_v<decltype(problem.targets)>];
    for (std::size_t i = 0; i < std::size(rooms); ++i) {
      auto& target = staged.targets[i];
      if (target.is_reached) continue;
      rooms[i] = Unseen::zeros<Bytes>(space, "ReduceX::results",
                                      problem.kept.length * target.element_bytes);
      target = target.dense(rooms[i].data(), target.element_bytes, target.form, problem.kept);
    }
    Impl::run_unsteered(request, space, [&] {
      Unseen::loop(space, problem.kept.length,
                   EachAlone<Problem, F, Reduction>{staged, functor, reduction});
    });
    space.fence();
    for (std::size_t i = 0; i < std::size(rooms); ++i) {
      if (!problem.targets[i].is_reached)
        Along::deliver(space, problem.kept, problem.targets[i],
                       Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rooms[i]).data());
    }
    record_launch(Reduction::kind(), {Engine::kokkos});
  }
}

/// The form in which a part's results are merged across ranks.
template <class Part, bool = Part::exact>
struct ItemOf {
  struct type {
    typename Part::Element value;  // In a struct, since a vector of `bool` has no data.
  };
  static constexpr std::size_t count = 1;
  static constexpr Form form = Form::rounded;
};
template <class Part>
struct ItemOf<Part, true> {
  using type = ThreadSum<typename Part::Fixed>;
  static constexpr std::size_t count = Part::capacity;
  static constexpr Form form = unrounded_form<typename Part::Fixed>;
};
template <class Part>
using ItemsOf = std::vector<typename ItemOf<Part>::type>;

/// `ranks.merge(part, items, count, rounds)` replaces a part's ThreadSums or values by their joins
/// over all ranks. If it `rounds`, a sum may become any that rounds alike. An unrounded sum is
/// large, so a few layers of the slowest kept axis are taken at a time.
template <class Bounds, class Space, class Problem, class F, class Reduction, class Ranks>
void reduce(const Call& call, const Space& space, const Problem& problem, const F& functor,
            const Reduction& reduction, const Ranks& ranks) {
  using Offset = typename Problem::Kept::Offset;
  constexpr int top = Problem::Kept::rank - 1;
  ranks.require_same(problem.kept.length);
  if (problem.kept.length == 0) return;
  const std::uint64_t layers = problem.kept.extent[top], layer = problem.kept.length / layers;
  const std::uint64_t at_once = 8192 / (layer * std::max(1U, reduction.components())) + 1;
  for (std::uint64_t first = 0; first < layers; first += at_once) {
    Problem own = problem;
    own.first_layer = static_cast<Offset>(first),
    own.kept.extent[top] = static_cast<Offset>(std::min(at_once, layers - first));
    own.kept.length = layer * own.kept.extent[top];
    typename Reduction::template ForEachPart<ItemsOf> items;
    reduction.for_all([&](auto i, const auto& part) {
      using Part = Plain<decltype(part)>;
      auto& target = own.targets[i.value];
      items[i].resize(own.kept.length * ItemOf<Part>::count);
      target = target.dense(items[i].data(), sizeof items[i][0] * ItemOf<Part>::count,
                            ItemOf<Part>::form, own.kept);
      target.is_reached = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
    });
    Along::reduce<Bounds>(call, space, own, functor, reduction);
    reduction.for_all([&](auto i, const auto& part) {
      auto target = problem.targets[i.value];
      typename Problem::Point corner{};
      corner.offset[top] = own.first_layer, target.data = target.at(corner);
      ranks.merge(part, items[i].data(), items[i].size(), target.form == Form::rounded);
      if constexpr (Plain<decltype(part)>::exact) {
        if (const Output<void> output(nullptr, target.form); target.form <= Form::root) {
          std::vector<typename Plain<decltype(part)>::Fixed::Scalar> rounded;
          rounded.reserve(items[i].size());
          for (const auto& sum : items[i]) rounded.push_back(output.round(sum));
          return Along::deliver(space, own.kept, target, rounded.data());
        }
      }
      Along::deliver(space, own.kept, target, items[i].data());
    });
  }
}

}  // namespace ReduceX::Impl::Along
