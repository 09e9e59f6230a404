#pragma once

// A reduction in Kokkos's own kernel: for teams, and for spaces that have no engine.

#include <ReduceX/engine/PolicyTraits.hpp>
#include <ReduceX/engine/host/Scratch.hpp>
#include <ReduceX/engine/parts/Hooks.hpp>
#include <ReduceX/engine/parts/Reduction.hpp>
#include <ReduceX/exact/ExactSum.hpp>
#include <ReduceX/kokkos/TeamSize.hpp>

namespace ReduceX::Impl {

/// Keeps each thread's exact sums in its reduction value, for Kokkos to join.
struct ValueSink {
  template <class Part, class = void>
  struct TotalOf {
    using type = Nothing;
  };
  template <class Part>
  struct TotalOf<Part, std::enable_if_t<Part::exact>> {
    struct type {
      FixedPoint<typename Part::Span> lane[Part::capacity];
    };
  };
  template <class Part>
  using Total = typename TotalOf<Part>::type;

  template <class Reduction, class Totals, class... Leading>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Reduction& reduction,
                                       const typename Reduction::Terms (&terms)[1],
                                       typename Reduction::Kept& kept, Totals& totals,
                                       const Leading&... /*leading*/) const {
    reduction.template for_each<true>([&](auto i, const auto& part) {
      using Part = Plain<decltype(part)>;
      constexpr std::size_t index = decltype(i)::value;
      for (int c = 0; c < part.lanes(); ++c) {
        auto& total = Impl::get<index>(totals).lane[c];
        total.add_term(
            bit_cast<typename Part::Span::Term>(part.scalar(Impl::get<index>(terms[0]), c)));
        if constexpr (Part::accumulates) total.add(Lanes::of(Impl::get<index>(kept), c));
      }
    });
  }
};

/// Stores the results that are in HostSpace, or the others.
template <bool OnHost, class Reduction, class Value>
KOKKOS_FUNCTION void store_results(const Reduction& reduction, const Value& value) {
  reduction.template for_each<false>([&]([[maybe_unused]] auto i, const auto& part) {
    if constexpr (std::is_same_v<typename Plain<decltype(part)>::Space, Kokkos::HostSpace> ==
                  OnHost) {
      part.store(Impl::get<decltype(i)::value>(value.values));
    }
  });
  reduction.template for_each<true>([&]([[maybe_unused]] auto i, const auto& part) {
    if constexpr (std::is_same_v<typename Plain<decltype(part)>::Space, Kokkos::HostSpace> ==
                  OnHost) {
      for (int c = 0; c < part.lanes(); ++c)
        part.store(c, Impl::get<decltype(i)::value>(value.totals).lane[c]);
    }
  });
}

/// The reducer that Kokkos is given. With any other sink than ValueSink, the caller finishes.
template <class Space, class F, class Reduction, class Sink>
struct KokkosReducer {
  using reducer = KokkosReducer;
  struct value_type {
    typename Reduction::Values values;
    typename Reduction::template ForEachPart<Sink::template Total> totals;
    // Kokkos's GPU kernels move a value as ints, or as a double if it has that size.
    alignas(double) int whole_words;
  };
  using result_view_type = Kokkos::View<value_type, Space, Kokkos::MemoryUnmanaged>;

  F functor;
  Reduction reduction;
  value_type* result;

  KOKKOS_FUNCTION void init(value_type& value) const {
    value.whole_words = 0;
    reduction.init(functor, value.values);
    for_each_lane(value, value, [](auto& lane, const auto& /*same*/) { lane.clear(); });
  }

  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    reduction.join(functor, value.values, other.values);
    for_each_lane(value, other, [](auto& lane, const auto& more) { lane.add(more); });
  }

  // Kokkos 3 looks for this one, on host spaces, where nothing is really volatile.
  KOKKOS_FUNCTION void join(volatile value_type& value, const volatile value_type& other) const {
    join(const_cast<value_type&>(value), const_cast<const value_type&>(other));
  }

  KOKKOS_FUNCTION void final([[maybe_unused]] value_type& value) const {
    if constexpr (std::is_same_v<Sink, ValueSink>) {
      reduction.final(functor, value.values);
      Impl::store_results<false>(reduction, value);
    }
  }

  KOKKOS_FUNCTION value_type& reference() const { return *result; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result); }
  KOKKOS_FUNCTION bool references_scalar() const {
    return std::is_same_v<Space, Kokkos::HostSpace>;
  }

 private:
  template <class Visit>
  KOKKOS_FUNCTION void for_each_lane([[maybe_unused]] value_type& value,
                                     [[maybe_unused]] const value_type& other,
                                     [[maybe_unused]] const Visit& visit) const {
    if constexpr (std::is_same_v<Sink, ValueSink>) {
      reduction.template for_each<true>([&](auto i, const auto& part) {
        for (int c = 0; c < part.lanes(); ++c) {
          visit(Impl::get<decltype(i)::value>(value.totals).lane[c],
                Impl::get<decltype(i)::value>(other.totals).lane[c]);
        }
      });
    }
  }
};

template <class F>
using TeamSharedCall = decltype(std::declval<const F&>().team_shmem_size(0));
template <class F>
using SharedCall = decltype(std::declval<const F&>().shmem_size(0));

/// The functor that Kokkos is given.
template <class F, class Reduction, class Sink, class Value, class Leading>
struct KokkosFunctor;

template <class F, class Reduction, class Sink, class Value, class... Leading>
struct KokkosFunctor<F, Reduction, Sink, Value, List<Leading...>> {
  using value_type = Value;

  F functor;
  Reduction reduction;
  Sink sink;

  KOKKOS_FUNCTION void operator()(Leading... leading, Value& value) const {
    require_stack_room<Tuple<typename Reduction::Kept, decltype(value.totals)>>();
    typename Reduction::Kept kept;
    typename Reduction::Terms terms[1];
    reduction.evaluate(value.values, kept, terms[0],
                       [&](auto&&... results) { functor(leading..., results...); });
    sink.add(reduction, terms, kept, value.totals, leading...);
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

/// Leaves the reducer's value at `result`, which is in `Space`. Waits if that is the host's.
template <class Space, class Policy, class F, class Reduction, class Sink>
void run_kokkos_kernel(const std::string& label, const Policy& policy, const F& functor,
                       const Reduction& reduction, const Sink& sink, void* result) {
  using Reducer = KokkosReducer<Space, F, Reduction, Sink>;
  using Value = typename Reducer::value_type;
  using Functor = KokkosFunctor<F, Reduction, Sink, Value, typename PolicyTraits<Policy>::Leading>;
  Impl::reduce_at_any_team_size(label, policy, Functor{functor, reduction, sink},
                                Reducer{functor, reduction, static_cast<Value*>(result)});
}

/// The whole reduction. It always waits.
template <class Policy, class F, class Reduction>
void reduce_in_kokkos(const std::string& label, const Policy& policy, const F& functor,
                      const Reduction& reduction) {
  using Value = typename KokkosReducer<Kokkos::HostSpace, F, Reduction, ValueSink>::value_type;
  Host::Scratch scratch(sizeof(Value));
  auto* const value = new (scratch.data()) Value;
  Impl::run_kokkos_kernel<Kokkos::HostSpace>(label, policy, functor, reduction, ValueSink{}, value);
  Impl::store_results<true>(reduction, *value);
}

}  // namespace ReduceX::Impl
