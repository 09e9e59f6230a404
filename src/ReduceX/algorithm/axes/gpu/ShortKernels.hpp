#pragma once

#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/algorithm/axes/gpu/Evaluate.hpp>
#include <ReduceX/algorithm/nested/OwnSums.hpp>
#include <ReduceX/call/ExactPart.hpp>
#include <ReduceX/collective/GroupSum.hpp>

namespace ReduceX::Impl::Along {

/// Calls `visit` for those of a round's `terms` that `evaluate` has filled.
template <class Terms, int Count, class Visit>
REDUCEX_IMPL_DEVICE void for_each_term(const Terms (&terms)[Count], unsigned left, unsigned step,
                                       const Visit& visit) {
  Impl::for_components<Count, Count>([&](int n) REDUCEX_IMPL_INLINED {
    if (static_cast<unsigned>(n) * step < left) visit(terms[n]);
  });
}

/// Calls `visit(lanes, kept point)` for each short sum of the calling thread's group.
template <class Device, class Problem, class Visit>
REDUCEX_IMPL_DEVICE void for_own_sums(const Cut& cut, const Problem& problem, const Visit& visit) {
  if (cut.doubts.are_none()) return;
  const auto lanes = Gpu::Lanes<Device>::of(Device::thread(), cut.lanes);
  const unsigned groups = Device::threads() / cut.lanes;
  REDUCEX_IMPL_NO_UNROLL
  for (std::uint64_t k = std::uint64_t{Device::block()} * groups + Device::thread() / cut.lanes;
       k < problem.kept.length; k += std::uint64_t{Device::blocks()} * groups) {
    if (cut.doubts.has(k)) visit(lanes, problem.kept.point(k));
  }
}

/// Whether the functor's only result is one exact number, to which it adds as to a plain one.
template <class Reduction>
inline constexpr bool has_lone_terms = false;
template <class T, class Output>
inline constexpr bool has_lone_terms<ReductionOf<std::index_sequence<0>, ExactPart<T, Output>>> =
    is_ieee_scalar<T>;

/// Each sum goes to a group of lanes, which only estimate it. They hold its terms in shared memory,
/// and add those exactly if it is in doubt. So it does not matter how far the terms spread.
template <class Device, class F, class Reduction>
struct HoldingKernel {
  template <class Problem, class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Cut& cut, const Problem& problem,
                                      const Argument& argument, const Reduction& reduction) {
    using Part = Plain<decltype(reduction.parts[At<0>{}])>;
    using Fixed = typename Part::Fixed;
    const F& functor = Gpu::unstage(argument);
    auto* const held = reinterpret_cast<typename Fixed::Term*>(Device::shared()) + Device::thread();
    Along::for_own_sums<Device>(
        cut, problem, [&](const auto& lanes, const auto& point) REDUCEX_IMPL_INLINED {
          StrictEstimate estimate{};
          unsigned end = 0;
          typename Reduction::Values none;
          Along::evaluate(
              problem, functor, reduction, point, lanes.rank(), problem.reduced.length, cut.lanes,
              none, [](const auto& /*kept*/) {},
              [&](const auto& terms, unsigned left) REDUCEX_IMPL_INLINED {
                Along::for_each_term(terms, left, cut.lanes,
                                     [&](const auto& each) REDUCEX_IMPL_INLINED {
                                       DeviceForm::add_to_estimate(
                                           estimate, held[end] = Part::bits(each[At<0>{}], 0));
                                       end += Device::threads();
                                     });
              });
          typename Fixed::Scalar rounded;
          if (REDUCEX_IMPL_UNLIKELY(
                  lanes.any(!Impl::try_round(lanes.reduce(estimate, AddEstimates{}), rounded)))) {
            TermStore<Fixed> store;
            ThreadSum<Fixed, TermStore<Fixed>*> own(&store);
            REDUCEX_IMPL_NO_UNROLL
            for (unsigned k = 0; k != end; k += Device::threads()) own.add_term(held[k]);
            Gpu::store_sum(lanes, own, Output<void>(&rounded), 0);
          }
          if (lanes.rank() == 0)
            problem.finish(problem.output(At<0>{}, point).template number<Fixed>(0), rounded);
        });
  }
};

/// Each sum goes to a group of lanes, as in a nested reduction.
template <class Device, class F, class Reduction>
struct ShortKernel {
  template <class Problem, class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Cut& cut, const Problem& problem,
                                      const Argument& argument, const Reduction& reduction) {
    const F& functor = Gpu::unstage(argument);
    Along::for_own_sums<Device>(
        cut, problem, [&](const auto& lanes, const auto& point) REDUCEX_IMPL_INLINED {
          typename Reduction::Values values;
          typename Reduction::template ForEachPart<OwnSumsOf> sums;
          typename Reduction::template ForEachPart<OwnStoresOf> stores;
          reduction.init(functor, values);
          Impl::start_own(reduction, sums, stores);
          const auto take_rest = [&](const auto& kept) REDUCEX_IMPL_INLINED {
            Impl::for_each_own(reduction, sums,
                               [&](auto i, const auto& part, int c, auto& sum)
                                   REDUCEX_IMPL_INLINED {
                                     if constexpr (Plain<decltype(part)>::accumulates) {
                                       if (!Sums::of(kept[i], c).is_empty())
                                         sum = Gpu::plus(sum, Sums::of(kept[i], c));
                                     }
                                   });
          };
          const auto take = [&](const auto& terms, unsigned left) REDUCEX_IMPL_INLINED {
            Along::for_each_term(
                terms, left, cut.lanes, [&](const auto& each) REDUCEX_IMPL_INLINED {
                  Impl::for_each_own(
                      reduction, sums,
                      [&](auto i, const auto& part, int c, auto& sum)
                          REDUCEX_IMPL_INLINED { sum.add_term(part.bits(each[i], c)); });
                });
          };
          Along::evaluate(problem, functor, reduction, point, lanes.rank(), problem.reduced.length,
                          cut.lanes, values, take_rest, take);

          if constexpr (Reduction::has_values) {
            lanes.join_to_first(
                values, [&](auto& own, const auto& other) { reduction.join(functor, own, other); });
            if (lanes.rank() == 0) problem.store_values(reduction, functor, point, values);
          }
          Impl::for_each_own(
              reduction, sums,
              [&](auto i, const auto& /*part*/, int c, const auto& own) REDUCEX_IMPL_INLINED {
                using Fixed = typename Plain<decltype(own)>::Fixed;
                const Output<void> to = problem.output(i, point);
                typename Fixed::Scalar rounded{};
                ThreadSum<Fixed> whole;
                Gpu::store_sum(lanes, own,
                               to.form == Form::rounded
                                   ? Output<void>(&rounded)
                                   : Output<void>(&whole, unrounded_form<Fixed>),
                               0);
                if (lanes.rank() != 0) return;
                to.form == Form::rounded ? problem.finish(to.number<Fixed>(c), rounded)
                                         : store_whole(problem, i, point, c, whole);
              });
        });
  }

  /// A call, as it is seldom needed and long.
  template <class Problem, class Result, class Sum>
  REDUCEX_IMPL_DEVICE_CALL static void store_whole(const Problem& problem, Result i,
                                                   typename Problem::Point point, int c,
                                                   const Sum& sum) {
    problem.store(i, point, c, sum);
  }
};

}  // namespace ReduceX::Impl::Along
