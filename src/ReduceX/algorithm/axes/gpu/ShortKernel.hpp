#pragma once

#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/algorithm/axes/gpu/Evaluate.hpp>
#include <ReduceX/algorithm/nested/OwnSums.hpp>
#include <ReduceX/call/ExactPart.hpp>
#include <ReduceX/collective/GroupSum.hpp>

namespace ReduceX::Impl::Along {

/// Whether the functor's only result is one exact number, to which it adds as to a plain one.
template <class Reduction>
inline constexpr bool has_lone_terms = false;
template <class T, class Output>
inline constexpr bool has_lone_terms<ReductionOf<std::index_sequence<0>, ExactPart<T, Output>>> =
    is_ieee_scalar<T>;

/// Each sum goes to a group of lanes, as in a nested reduction. If they `Hold` its lone terms in
/// shared memory, they only estimate it unless it is in doubt, however far those spread.
template <class Device, class F, class Reduction, class Problem, bool Hold>
struct ShortKernel {
  const Problem& problem;
  const F& functor;
  const Reduction& reduction;
  Gpu::Lanes<Device> lanes;
  typename Problem::Point point;

  template <class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Cut& cut, const Problem& problem,
                                      const Argument& argument, const Reduction& reduction) {
    if (cut.doubts.are_none()) return;
    const auto lanes = Gpu::Lanes<Device>::of(Device::thread(), cut.lanes);
    const unsigned groups = Device::threads() / cut.lanes;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t k = std::uint64_t{Device::block()} * groups + Device::thread() / cut.lanes;
         k < problem.kept.length; k += std::uint64_t{Device::blocks()} * groups) {
      if (!cut.doubts.has(k)) continue;
      const ShortKernel one{problem, Gpu::unstage(argument), reduction, lanes,
                            problem.kept.point(k)};
      if constexpr (Hold)
        one.estimate();
      else
        one.sum();
    }
  }

  /// As `evaluate`, for this lane's share, but it calls `take(terms)` for each call of the functor.
  template <class TakeRest, class Take>
  REDUCEX_IMPL_DEVICE void for_terms(typename Reduction::Values& values, const TakeRest& take_rest,
                                     const Take& take) const {
    const auto take_round = [&](const auto& terms, unsigned left) REDUCEX_IMPL_INLINED {
      constexpr int count = Gpu::unroll_for<Reduction>();
      Impl::for_components<count, count>([&](int n) REDUCEX_IMPL_INLINED {
        if (static_cast<unsigned>(n) * lanes.size() < left) take(terms[n]);
      });
    };
    Along::evaluate(problem, functor, reduction, point, lanes.rank(), problem.reduced.length,
                    lanes.size(), values, take_rest, take_round);
  }

  REDUCEX_IMPL_DEVICE void estimate() const {
    using Part = Plain<decltype(reduction.parts[At<0>{}])>;
    using Fixed = typename Part::Fixed;
    auto* const held = reinterpret_cast<typename Fixed::Term*>(Device::shared()) + Device::thread();
    TermEstimate sum{};
    unsigned end = 0;
    typename Reduction::Values none;
    const auto take = [&](const auto& terms) REDUCEX_IMPL_INLINED {
      sum.add_term(held[end] = Part::bits(terms[At<0>{}], 0)), end += Device::threads();
    };
    for_terms(none, Ignore{}, take);
    typename Fixed::Scalar rounded;
    if (REDUCEX_IMPL_UNLIKELY(lanes.any(!Impl::try_round(lanes.reduce(sum.estimate), rounded)))) {
      const auto read = [&](unsigned k)
                            REDUCEX_IMPL_INLINED { return held[k * Device::threads()]; };
      Gpu::store_in_doubt(lanes, Impl::addends_of<Fixed>(end / Device::threads(), read),
                          Output<void>(&rounded), 0);
    }
    if (lanes.rank() == 0)
      problem.finish(problem.output(At<0>{}, point).template number<Fixed>(0), rounded);
  }

  REDUCEX_IMPL_DEVICE void sum() const {
    typename Reduction::Values values;
    typename Reduction::template ForExactParts<OwnStores> stores;
    auto sums = Impl::own_sums(reduction, stores);
    reduction.init(functor, values);
    const auto add_rest =
        [&](auto i, const auto& /*part*/, int c, const auto& rest)
            REDUCEX_IMPL_INLINED { sums[i].sum[c] = Gpu::plus(sums[i].sum[c], rest); };
    const auto take_rest = [&](const auto& kept)
                               REDUCEX_IMPL_INLINED { reduction.for_each_rest(kept, add_rest); };
    for_terms(values, take_rest, [&](const auto& terms) REDUCEX_IMPL_INLINED {
      Impl::for_each_own(reduction, sums,
                         [&](auto i, const auto& part, int c, auto& own)
                             REDUCEX_IMPL_INLINED { own.add_term(part.bits(terms[i], c)); });
    });
    if constexpr (Reduction::has_values) {
      lanes.join_to_first(
          values, [&](auto& own, const auto& other) { reduction.join(functor, own, other); });
      if (lanes.rank() == 0) problem.store_values(reduction, functor, point, values);
    }
    Impl::for_each_own(reduction, sums,
                       [&](auto i, const auto& /*part*/, int c, const auto& own)
                           REDUCEX_IMPL_INLINED { this->store(i, c, own); });
  }

  template <class Result, class Sum>
  REDUCEX_IMPL_DEVICE void store(Result i, int c, const Sum& own) const {
    using Fixed = typename Sum::Fixed;
    const Output<void> to = problem.output(i, point);
    const bool rounds = to.form == Form::rounded;
    typename Fixed::Scalar rounded{};
    Gpu::store_sum(lanes, own, Output<void>(rounds ? &rounded : to.data(), to.form),
                   rounds ? 0 : c);
    if (rounds && lanes.rank() == 0) problem.finish(to.number<Fixed>(c), rounded);
  }
};

}  // namespace ReduceX::Impl::Along
