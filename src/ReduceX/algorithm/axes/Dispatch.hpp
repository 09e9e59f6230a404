#pragma once

// Picks the engine for a reduction along axes, and merges its results across ranks.

#include <ReduceX/algorithm/axes/OnGpu.hpp>
#include <ReduceX/algorithm/axes/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Unseen.hpp>

namespace ReduceX::Impl::Along {

/// On a space with no engine, each result gets one thread.
template <class Problem, class F, class Reduction>
struct EachAlone {
  Problem problem;
  F functor;
  Reduction reduction;

  KOKKOS_FUNCTION void operator()(std::uint64_t k) const {
    const auto point = problem.kept.point(k);
    typename Reduction::Values values;
    typename Reduction::Totals totals;
    reduction.init(functor, values);
    const auto add = [&](auto&... indices) {
      typename Reduction::Kept kept;
      typename Reduction::Terms terms;
      reduction.call(functor, values, kept, terms, indices...),
          reduction.add_to(totals, kept, terms);
    };
    typename Problem::Reduced::Point along{};
    for (std::uint64_t r = 0; r < problem.reduced.length;
         ++r, problem.reduced.advance(along, {{1}}))
      Impl::call_at(add, problem.indices(point, along));
    problem.store_values(reduction, functor, point, values);
    reduction.for_exact([&](auto i, const auto& part) {
      for (int c = 0; c < part.components(); ++c) problem.store(i, point, c, totals[i].sum[c]);
    });
  }
};

/// Copies dense elements from the host to their places, wherever those are. It waits.
template <class Space, class Kept>
void deliver(const Space& space, const Kept& kept, const Target<Kept::rank>& target,
             const void* dense) {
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
/// over all ranks. If it `rounds`, a sum may become any that rounds alike. This takes the results
/// in `box` from `corner` on. Both are in the results' order of axes, as ranks' layouts vary.
template <class Bounds, class Space, class Problem, class F, class Reduction, class Ranks>
void merge_box(const Call& call, const Space& space, const Problem& problem, const F& functor,
               const Reduction& reduction, const Ranks& ranks, const typename Problem::Kept& box,
               const typename Problem::Point& corner) {
  constexpr int rank = Problem::Kept::rank;
  Problem own = problem;
  own.kept.length = box.length;
  for (int d = 0; d < rank; ++d)
    own.kept.extent[d] = box.extent[own.order[d]],
    own.first.offset[d] = corner.offset[own.order[d]];
  typename Reduction::template ForEachPart<ItemsOf> items;
  reduction.for_all([&](auto i, const auto& part) {
    using Item = ItemOf<Plain<decltype(part)>>;
    items[i].resize(box.length * Item::count);
    const auto dense =
        Target<rank>::dense(items[i].data(), sizeof items[i][0] * Item::count, Item::form, box);
    auto& target = own.targets[i.value] = dense;
    for (int d = 0; d < rank; ++d) target.stride[d] = dense.stride[own.order[d]];
    target.is_reached = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  });
  Along::reduce<Bounds>(call, space, own, functor, reduction);
  reduction.for_all([&](auto i, const auto& part) {
    auto target = problem.targets[i.value];
    for (int d = 0; d < rank; ++d) target.stride[own.order[d]] = problem.targets[i.value].stride[d];
    target.data = target.at(corner);
    ranks.merge(part, items[i].data(), items[i].size(), target.form == Form::rounded);
    if constexpr (Plain<decltype(part)>::exact) {
      if (const Output<void> output(nullptr, target.form); target.form <= Form::root) {
        std::vector<typename Plain<decltype(part)>::Fixed::Scalar> rounded;
        rounded.reserve(items[i].size());
        for (const auto& sum : items[i]) rounded.push_back(output.round(sum));
        return Along::deliver(space, box, target, rounded.data());
      }
    }
    Along::deliver(space, box, target, items[i].data());
  });
}

/// An unrounded sum is large, so the results are halved until few are taken at a time.
template <class Bounds, class Space, class Problem, class F, class Reduction, class Ranks>
void reduce(const Call& call, const Space& space, const Problem& problem, const F& functor,
            const Reduction& reduction, const Ranks& ranks) {
  constexpr int rank = Problem::Kept::rank;
  auto all = problem.kept;
  for (int d = 0; d < rank; ++d) all.extent[problem.order[d]] = problem.kept.extent[d];
  std::uint64_t shape = 0;
  for (const auto extent : all.extent) shape = shape * 0x9e3779b97f4a7c15 + extent;
  ranks.require_same(all.length, shape);
  for (std::vector left{std::pair(all, typename Problem::Point{})};
       all.length != 0 && !left.empty();) {
    auto [box, corner] = left.back();
    if (box.length * std::max(1U, reduction.components()) <= 8192 || box.length == 1) {
      left.pop_back();
      Along::merge_box<Bounds>(call, space, problem, functor, reduction, ranks, box, corner);
      continue;
    }
    const auto d = std::max_element(box.extent, box.extent + rank) - box.extent;
    const std::uint64_t layer = box.length / box.extent[d];
    auto& rest = left.back();
    box.extent[d] /= 2, box.length = layer * box.extent[d];
    rest.first.extent[d] -= box.extent[d], rest.first.length -= box.length,
        rest.second.offset[d] += box.extent[d];
    left.emplace_back(box, corner);
  }
}

}  // namespace ReduceX::Impl::Along
