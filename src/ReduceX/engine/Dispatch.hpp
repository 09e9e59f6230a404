#pragma once

// Makes the parts of a call, and picks its engine.

#include <ReduceX/engine/KokkosKernel.hpp>
#include <ReduceX/engine/Merging.hpp>
#include <ReduceX/engine/ToolsScope.hpp>
#include <ReduceX/engine/host/Reduce.hpp>
#include <ReduceX/engine/parts/MakePart.hpp>
#include <typeinfo>

#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/engine/gpu/Loop.hpp>
#include <ReduceX/engine/gpu/Teams.hpp>
#include <ReduceX/engine/gpu/vendor/Device.hpp>
#endif

namespace ReduceX::Impl {

template <class Policy>
inline constexpr bool runs_in_kokkos =
    PolicyTraits<Policy>::is_team || !SpaceTraits<typename Policy::execution_space>::has_engine;

// Calls that pass a user's types are qualified throughout, or argument-dependent lookup would find
// a user's functions of the same names.

#ifndef REDUCEX_IMPL_HAS_GPU
template <class... Arguments>
void reduce_on_gpu(const Arguments&... arguments) = delete;
template <class... Arguments>
void loop_on_gpu(const Arguments&... arguments) = delete;
template <class... Arguments>
bool is_awaited_on_device(const Arguments&... arguments) = delete;
#else
/// Whether a reducer in the device's space was given a reference, which is checked, and no View.
template <class Space, class Part, class Result>
bool is_awaited_on_device([[maybe_unused]] const Space& space, [[maybe_unused]] const Part& part,
                          [[maybe_unused]] const Result& result) {
  if constexpr (Gpu::VendorDevice::holds<typename Part::Space> && !Kokkos::is_view<Result>::value) {
    if (!Impl::is_awaited(result)) return false;
    Gpu::require_device_result(Gpu::Vendor::device_of(space), part.address());
    return true;
  } else {
    return false;
  }
}

template <class Policy, class F, class Reduction>
void reduce_on_gpu(const std::string& label, const Request& request, const Policy& policy,
                   const F& functor, const Reduction& reduction) {
  using Device = Gpu::VendorDevice;
  Gpu::Context& context = Gpu::vendor_context(Device::device_of(policy.space()));
  const Gpu::Stream stream = Device::stream_of(policy.space());
  if constexpr (!PolicyTraits<Policy>::is_team) {
    const ToolsScope tools(label, policy.space());
    Gpu::reduce<Device, typename Policy::launch_bounds>(
        context, stream, request,
        PolicyTraits<Policy>::template domain<F>(policy, typename Reduction::Arguments{}), functor,
        reduction);
  } else if constexpr (Reduction::has_exact || !Reduction::template any_result<Device, false>) {
    Gpu::reduce_teams<Device>(context, stream, label, request, policy, functor, reduction);
  } else {
    Impl::reduce_in_kokkos(label, policy, functor, reduction);
  }
}

template <class Policy, class F>
void loop_on_gpu(const Policy& policy, const Hints& hints, const F& functor) {
  using Device = Gpu::VendorDevice;
  Gpu::loop<Device, typename Policy::launch_bounds>(
      Gpu::vendor_context(Device::device_of(policy.space())), Device::stream_of(policy.space()),
      Impl::loop_request(policy, hints), PolicyTraits<Policy>::template domain<F>(policy, List<>{}),
      functor);
}
#endif

template <class Policy, class F, std::size_t... I, class... Parts, class... Results>
void dispatch(std::string_view name, const Policy& policy, const Hints& hints, const F& functor,
              const ReductionOf<std::index_sequence<I...>, Parts...>& reduction,
              [[maybe_unused]] Results&... results) {
  using Space = typename Policy::execution_space;
  using All = Reduction<Parts...>;
  static_assert(
      ((std::is_same_v<typename Parts::Space, Kokkos::HostSpace> ||
        Kokkos::SpaceAccessibility<Space, typename Parts::Space>::accessible) &&
       ...),
      "ReduceX::parallel_reduce: a result must be in HostSpace, or in a memory space that "
      "the policy's execution space can access");

  const std::string label = tools_label(name, typeid(F).name());
  const Request request =
      reduction.request(name, defaults_of<Space>(), hints, PolicyTraits<Policy>::rank,
                        PolicyTraits<Policy>::length(policy));
  if constexpr (runs_in_kokkos<Policy> || !SpaceTraits<Space>::is_gpu) {
    check_unused_hints(request, policy.space().concurrency());
  }

  if constexpr (runs_in_kokkos<Policy> && All::is_array) {
    Kokkos::parallel_reduce(label, policy, functor, results...);
  } else if constexpr (SpaceTraits<Space>::is_gpu) {
    const int awaited =
        (0 + ... +
         int{Impl::is_awaited_on_device(policy.space(), reduction.template part<I>(), results)});
    Impl::reduce_on_gpu(label, request, policy, functor, reduction);
    if (awaited != 0) policy.space().fence();
  } else if constexpr (runs_in_kokkos<Policy>) {
    Impl::reduce_in_kokkos(label, policy, functor, reduction);
  } else {
    constexpr bool dynamic = std::is_same_v<typename Policy::schedule_type::type, Kokkos::Dynamic>;
    Host::reduce(label, policy.space(), dynamic,
                 PolicyTraits<Policy>::template domain<F>(policy, typename All::Arguments{}),
                 functor, reduction);
  }
  if constexpr (runs_in_kokkos<Policy>) record_launch(All::kind(), {Engine::kokkos});
}

template <class F, class Policy, class Result>
using MakerOf = PartMaker<F, TagsOf<Policy>, std::remove_const_t<Result>>;

/// Calls `use` with the Reduction for these results, if the functor fits them.
template <class Policy, class F, std::size_t... I, class Use, class... Results>
void with_reduction(const F& functor, std::index_sequence<I...> /*each*/, const Use& use,
                    Results&... results) {
  using Call = Signature<F, typename PolicyTraits<Policy>::Leading, std::index_sequence<I...>,
                         typename MakerOf<F, Policy, Results>::Offered...>;
  if constexpr (Call::is_valid_call) {
    use(Impl::make_reduction(
        MakerOf<F, Policy, Results>::template make<
            typename Call::template Argument<I, typename MakerOf<F, Policy, Results>::Offered>>(
            functor, results)...));
  }
}

/// Where every entry point arrives. One result may be anything that Kokkos takes; several are all
/// reducers.
template <class Policy, class F, class... Results>
void reduce(std::string_view label, const Policy& policy, const F& functor, Results&... results) {
  const auto run = [&](const auto& reduction) {
    Impl::dispatch(label, Impl::untuned(policy), Impl::hints_of(policy), functor, reduction,
                   results...);
  };
  constexpr std::index_sequence_for<Results...> each;
  if constexpr ((is_merged<std::remove_const_t<Results>> || ...)) {
    Impl::with_reduction<Untuned<Policy>>(
        functor, each,
        [&](const auto& reduction) {
          Impl::run_and_merge(policy.space(), reduction, run, results...);
        },
        results...);
  } else {
    Impl::with_reduction<Untuned<Policy>>(functor, each, run, results...);
  }
}

}  // namespace ReduceX::Impl
