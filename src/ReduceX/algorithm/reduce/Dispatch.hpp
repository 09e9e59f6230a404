#pragma once

// Makes the parts of a call, and picks its engine.

#include <ReduceX/algorithm/reduce/OnGpu.hpp>
#include <ReduceX/algorithm/reduce/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/call/MakePart.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <typeinfo>

namespace ReduceX::Impl {

// Calls that pass a user's types are qualified throughout, or they could find a user's functions.

template <class Policy>
inline constexpr bool runs_in_kokkos =
    PolicyTraits<Policy>::is_team || !SpaceTraits<typename Policy::execution_space>::has_engine;

/// Picks the engine. For an ordinary array in Kokkos's kernel, it only checks the hints.
template <class Policy, class F, class Reduction>
void dispatch(std::string_view name, const Policy& policy, const Hints& hints, const F& functor,
              const Reduction& reduction) {
  using Space = typename Policy::execution_space;
  constexpr bool is_gpu = SpaceTraits<Space>::is_gpu;

  const auto domain =
      PolicyTraits<Policy>::template domain<F>(policy, typename Reduction::Arguments{});
  const Request request =
      reduction.request(name, defaults_of<Space>(), hints, domain.rank, domain.length);

  if constexpr (runs_in_kokkos<Policy>) {
    Impl::run_unsteered(request, policy.space(), [&] {
      if constexpr (is_gpu && !Reduction::is_array &&
                    (Reduction::has_exact || !Reduction::template any_result<ValueSink, false>)) {
        Gpu::reduce_teams<DeviceOf<Space>>(request, policy, functor, reduction);
      } else if constexpr (!Reduction::is_array) {
        Impl::reduce_in_kokkos(policy, functor, reduction);
      }
    });
    record_launch(Reduction::kind(), {Engine::kokkos});
  } else if constexpr (is_gpu) {
    Gpu::reduce<DeviceOf<Space>, typename Policy::launch_bounds>(
        DeviceOf<Space>::launcher(policy.space(), request), domain, functor, reduction);
  } else {
    constexpr bool dynamic = std::is_same_v<typename Policy::schedule_type::type, Kokkos::Dynamic>;
    Impl::run_unsteered(request, policy.space(),
                        [&] { Host::reduce(policy.space(), dynamic, domain, functor, reduction); });
  }
}

/// Whether a reducer in a GPU's space was given a reference, which is checked, and no View.
template <class Space, class Part, class Result>
bool is_awaited_on_device(const Space& space, const Part& part, const Result& result) {
  static_assert(
      !ValueSink::holds<typename Part::Space> || Part::merges ||
          Kokkos::SpaceAccessibility<Space, typename Part::Space>::accessible,
      "ReduceX::parallel_reduce: a result must be in HostSpace, or in a memory space that "
      "the policy's execution space can access");
  if constexpr (SpaceTraits<Space>::is_gpu && ValueSink::holds<typename Part::Space> &&
                !Part::merges && !Kokkos::is_view<Result>::value) {
    if (!Impl::is_awaited(result)) return false;
    DeviceOf<Space>::require_result(space, part.address());
    return true;
  } else {
    return false;
  }
}

/// Calls `run(parts...)`, with each part as an engine can serve it. See `Output::with_local`.
template <class Space, class Run, class Part, class... Rest>
void with_local_parts(const Space& space, const Run& run, const Part& part, const Rest&... rest) {
  if constexpr (!(Part::merges || ... || Rest::merges)) {
    run(part, rest...);
  } else {
    part.with_local(space, [&](const auto& local) {
      if constexpr (sizeof...(Rest) == 0) {
        run(local);
      } else {
        Impl::with_local_parts(
            space, [&](const auto&... others) { run(local, others...); }, rest...);
      }
    });
  }
}

template <class F, class Policy, class Result>
using MakerOf = PartMaker<F, TagsOf<Policy>, std::remove_const_t<Result>>;

/// Calls `use(parts...)` with a part for each of these results, if the functor fits them.
template <class Policy, class F, std::size_t... I, class Use, class... Results>
void with_parts(const F& functor, std::index_sequence<I...> /*each*/, const Use& use,
                Results&... results) {
  using Call = Signature<F, typename PolicyTraits<Policy>::Leading, std::index_sequence<I...>,
                         typename MakerOf<F, Policy, Results>::Offered...>;
  if constexpr (Call::is_valid_call) {
    use(MakerOf<F, Policy, Results>::template make<
        typename Call::template Argument<I, typename MakerOf<F, Policy, Results>::Offered>>(
        functor, results)...);
  }
}

template <class Part>
void note_if_unrounded(const Part& part) {
  if constexpr (Part::exact) note_unrounded(part.output.sums);
}

/// Where every entry point arrives. A lone result is any that Kokkos takes; several are reducers.
template <class Policy, class F, class... Results>
void reduce(std::string_view label, const Policy& policy, const F& functor, Results&... results) {
  const auto run = [&](const auto&... parts) {
    const Reduction<Plain<decltype(parts)>...> reduction(parts...);
    Impl::dispatch(label, Impl::untuned(policy), Impl::hints_of(policy), functor, reduction);
  };
  const auto use = [&](const auto&... parts) {
    constexpr bool left_to_kokkos =
        runs_in_kokkos<Untuned<Policy>> && (Plain<decltype(parts)>::is_array && ...);
    const int awaited = (0 + ... + int{Impl::is_awaited_on_device(policy.space(), parts, results)});
    std::optional<ToolsScope> tools;
    if (!left_to_kokkos) tools.emplace(Seen::reduction, policy.space(), label, typeid(F).name());
    if constexpr ((Plain<decltype(parts)>::exact && ...)) tools->note_exact();
    (Impl::note_if_unrounded(parts), ...);
    Impl::with_local_parts(policy.space(), run, parts...);
    if constexpr (left_to_kokkos) {
      Impl::reduce_array_in_kokkos(std::string(label), Impl::untuned(policy), functor, parts...,
                                   results...);
    }
    if (awaited != 0) policy.space().fence();
  };
  Impl::with_parts<Untuned<Policy>>(functor, std::index_sequence_for<Results...>{}, use,
                                    results...);
}

}  // namespace ReduceX::Impl
