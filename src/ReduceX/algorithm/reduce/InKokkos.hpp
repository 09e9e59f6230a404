#pragma once

// A reduction in Kokkos's own kernel: for teams, and for spaces that have no engine.

#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/backend/Home.hpp>
#include <ReduceX/backend/host/Scratch.hpp>
#include <ReduceX/call/Hooks.hpp>
#include <ReduceX/call/PolicyTraits.hpp>
#include <ReduceX/call/Reduction.hpp>
#include <ReduceX/kokkos/TeamSize.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX::Impl {

/// Keeps each thread's exact sums in its reduction value, for Kokkos to join.
struct ValueSink {
  template <class MemorySpace>
  static constexpr bool holds = !std::is_same_v<MemorySpace, Kokkos::HostSpace>;
};

/// Stores the results that the kernel can store, or those in HostSpace.
template <bool InKernel, class Reduction, class Value>
KOKKOS_FUNCTION void store_results(const Reduction& reduction, const Value& value) {
  reduction.template store_values<ValueSink, InKernel>(value.values);
  reduction.template store_sums<ValueSink, InKernel>(
      [&](auto i, const auto& /*part*/, int c) -> auto& { return value.totals()[i].sum[c]; });
}

/// The reducer that Kokkos is given. With any other sink than ValueSink, the caller finishes.
template <class Space, class F, class Reduction, class Sink>
struct KokkosReducer {
  static constexpr bool has_totals = std::is_same_v<Sink, ValueSink>;
  using reducer = KokkosReducer;
  // Kokkos's GPU kernels move a value as ints, or as a double if it has that size. That takes most
  // of their time, so nothing else may lengthen it.
  // CollectKernel reads the values at its start.
  struct alignas(double) alignas(typename Reduction::Values) OnlyValues {
    typename Reduction::Values values;
    KOKKOS_FORCEINLINE_FUNCTION Nothing totals() const { return {}; }
  };
  struct WithTotals : OnlyValues {
    typename Reduction::Totals sums;
    KOKKOS_FORCEINLINE_FUNCTION auto& totals() { return sums; }
    KOKKOS_FORCEINLINE_FUNCTION auto& totals() const { return sums; }
  };
  using value_type = std::conditional_t<has_totals && Reduction::has_exact, WithTotals, OnlyValues>;
  using result_view_type = Kokkos::View<value_type, Space, Kokkos::MemoryUnmanaged>;

  F functor;
  Reduction reduction;
  value_type* result;

  KOKKOS_FUNCTION void init(value_type& value) const {
    reduction.init(functor, value.values);
    if constexpr (has_totals) {
      reduction.for_exact([&](auto i, const auto& part) {
        for (int c = 0; c < part.components(); ++c) value.totals()[i].sum[c].clear();
      });
    }
  }

  KOKKOS_FUNCTION void join(value_type& value, const value_type& source) const {
    const value_type& other = Impl::read_for_join(source);
    reduction.join(functor, value.values, other.values);
    if constexpr (has_totals) {
      reduction.for_exact([&](auto i, const auto& part) {
        for (int c = 0; c < part.components(); ++c)
          value.totals()[i].sum[c].add(other.totals()[i].sum[c]);
      });
    }
  }

  // Kokkos 3 looks for this one, on host spaces, where nothing is really volatile.
  KOKKOS_FUNCTION void join(volatile value_type& value, const volatile value_type& other) const {
    join(const_cast<value_type&>(value), const_cast<const value_type&>(other));
  }

  KOKKOS_FUNCTION void final(value_type& value) const {
    if constexpr (has_totals) {
      reduction.final(functor, value.values);
      Impl::store_results<true>(reduction, value);
    }
  }

  KOKKOS_FUNCTION value_type& reference() const { return *result; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result); }
  KOKKOS_FUNCTION bool references_scalar() const { return has_totals; }
};

template <class F>
using TeamSharedCall = decltype(std::declval<const F&>().team_shmem_size(0));
template <class F>
using SharedCall = decltype(std::declval<const F&>().shmem_size(0));

/// Kokkos may pass a const index, which the user's functor gets as a variable.
template <class Leading>
using Passed = std::conditional_t<std::is_arithmetic_v<Plain<Leading>>, Plain<Leading>, Leading>;

/// The functor that Kokkos is given.
template <class F, class Reduction, class Sink, class Value, class Leading>
struct KokkosFunctor;

template <class F, class Reduction, class Sink, class Value, class... Leading>
struct KokkosFunctor<F, Reduction, Sink, Value, List<Leading...>> {
  using value_type = Value;

  F functor;
  Reduction reduction;
  Sink sink;

  KOKKOS_FUNCTION void operator()(Passed<Leading>... leading, Value& value) const {
    require_stack_room<Tuple<typename Reduction::Kept, Plain<decltype(value.totals())>>>();
    typename Reduction::Kept kept;
    typename Reduction::Terms terms[1];
    reduction.call(functor, value.values, kept, terms[0], leading...);
    constexpr bool is_team = !(std::is_arithmetic_v<Plain<Leading>> || ...);
    if constexpr (!std::is_same_v<Sink, ValueSink>) {
      sink.add(reduction, kept, terms, leading...);
    } else if constexpr (is_team && Reduction::has_exact) {
      // Kokkos's SYCL kernel joins a value from each vector lane.
      Kokkos::single(
          Kokkos::PerThread((static_cast<void>(0), ..., leading)),
          [&]() REDUCEX_IMPL_INLINED { reduction.add_to(value.totals(), kept, terms[0]); });
    } else if constexpr (Reduction::has_exact) {
      reduction.add_to(value.totals(), kept, terms[0]);
    }
  }

  /// For a loop, which is enough if the sink takes all results.
  KOKKOS_FUNCTION void operator()(Passed<Leading>... leading) const {
    Value none;
    (*this)(leading..., none);
  }

  std::size_t team_shmem_size([[maybe_unused]] int team_size) const {
    if constexpr (is_valid<TeamSharedCall, F>) {
      return static_cast<std::size_t>(functor.team_shmem_size(team_size));
    } else if constexpr (is_valid<SharedCall, F>) {
      return static_cast<std::size_t>(functor.shmem_size(team_size));
    } else {
      return 0;
    }
  }
};

/// Leaves the reducer's value at `result`, which is in `Space`. With a ValueSink, it waits.
template <class Space, class Policy, class F, class Reduction, class Sink>
void run_kokkos_kernel(const Policy& policy, const F& functor, const Reduction& reduction,
                       const Sink& sink, void* result) {
  using Reducer = KokkosReducer<Space, F, Reduction, Sink>;
  using Value = typename Reducer::value_type;
  using Functor = KokkosFunctor<F, Reduction, Sink, Value, typename PolicyTraits<Policy>::Leading>;
  // A loop ends sooner. But it has a block for each team, which HIP's grids can be too small for.
  if constexpr (Reducer::has_totals || Reduction::has_values ||
                backend_of<typename Policy::execution_space> != Backend::cuda) {
    Impl::run_at_any_team_size(policy, Functor{functor, reduction, sink},
                               Reducer{functor, reduction, static_cast<Value*>(result)});
  } else {
    Impl::run_at_any_team_size(policy, Functor{functor, reduction, sink});
  }
}

/// The whole reduction. It always waits.
template <class Policy, class F, class Reduction>
void reduce_in_kokkos(const Policy& policy, const F& functor, const Reduction& reduction) {
  using Value = typename KokkosReducer<Kokkos::HostSpace, F, Reduction, ValueSink>::value_type;
  const auto run = [&](auto memory, Value* value) {
    Impl::run_kokkos_kernel<decltype(memory)>(policy, functor, reduction, ValueSink{}, value);
    Impl::store_results<false>(reduction, *value);
  };
#ifdef REDUCEX_IMPL_HAS_GPU
  // Where its kernel can store the result, Kokkos does not wait a second time.
  if constexpr (SpaceTraits<typename Policy::execution_space>::is_gpu &&
                sizeof(Value) <= Gpu::VendorDevice::coherent_bytes)
    run(Kokkos::SharedHostPinnedSpace(), make_beacon<Value, true>().get());
  else
#endif
    run(Kokkos::HostSpace(), new (Host::Scratch(sizeof(Value)).data()) Value);
}

/// An ordinary array, which Kokkos reduces by itself. From version 4 on, it takes no pointer.
template <class Policy, class F, class Part, class Result>
void reduce_array_in_kokkos(const std::string& label, const Policy& policy, const F& functor,
                            const Part& part, Result& result) {
  if constexpr (std::is_pointer_v<Result>) {
    using View = Kokkos::View<typename Part::Element*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
    Kokkos::parallel_reduce(label, policy, functor, View(part.destination, part.count));
    policy.space().fence();
  } else {
    Kokkos::parallel_reduce(label, policy, functor, result);
  }
}

}  // namespace ReduceX::Impl
