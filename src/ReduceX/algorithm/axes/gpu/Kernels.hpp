#pragma once

#include <ReduceX/algorithm/axes/Problem.hpp>
#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/algorithm/nested/OwnSums.hpp>
#include <ReduceX/algorithm/reduce/gpu/ReduceKernel.hpp>
#include <ReduceX/collective/GroupSum.hpp>

namespace ReduceX::Impl::Along {

/// Calls the functor for the reduced points from `first` up to `end` that are `step` apart, in
/// rounds, so that the loads of a round overlap. `take_rest(kept)` follows each call, and
/// `take(terms, count)` each round. The terms past `count` are zero.
template <class Problem, class F, class Reduction, class TakeRest, class Take>
REDUCEX_IMPL_DEVICE void evaluate(const Problem& problem, const F& functor,
                                  const Reduction& reduction, const typename Problem::Point& point,
                                  std::uint64_t first, std::uint64_t end, unsigned step,
                                  typename Reduction::Values& values, const TakeRest& take_rest,
                                  const Take& take) {
  constexpr unsigned unroll = Gpu::unroll_for<Reduction>();
  if (first >= end) return;
  auto along = problem.reduced.point(first);
  const auto stride = problem.reduced.point(step);
  typename Reduction::Kept kept;
  const auto call = [&](auto& terms) REDUCEX_IMPL_INLINED {
    Gpu::call_functor(functor, problem.indices(point, along), reduction,
                      typename Reduction::EachResult{}, values, kept, terms);
    take_rest(kept);
    problem.reduced.advance(along, stride);
  };
  REDUCEX_IMPL_NO_UNROLL
  for (; first < end; first += unroll * step) {
    const unsigned left =
        end - first < unroll * step ? static_cast<unsigned>(end - first) : unroll * step;
    typename Reduction::Terms terms[unroll] = {};
    if (left > (unroll - 1) * step) {
      REDUCEX_IMPL_UNROLL
      for (auto& each : terms) call(each);
    } else {
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k != unroll - 1; ++k) {
        if (k * step < left) call(terms[k]);
      }
    }
    take(terms, left);
  }
}

/// Each sum goes to a group of lanes, as in a nested reduction.
template <class Device, class F, class Reduction>
struct ShortKernel {
  template <class Problem, class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Cut& cut, const Problem& problem,
                                      const Argument& argument, const Reduction& reduction) {
    const F& functor = Gpu::unstage(argument);
    if (cut.doubts.are_none()) return;
    const auto lanes = Gpu::Lanes<Device>::of(Device::thread(), cut.lanes);
    const unsigned groups = Device::threads() / cut.lanes;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t k = std::uint64_t{Device::block()} * groups + Device::thread() / cut.lanes;
         k < problem.kept.length; k += std::uint64_t{Device::blocks()} * groups) {
      if (!cut.doubts.has(k)) continue;
      const auto point = problem.kept.point(k);
      typename Reduction::Values values;
      typename Reduction::template ForEachPart<OwnSumsOf> sums;
      typename Reduction::template ForEachPart<OwnStoresOf> stores;
      reduction.init(functor, values);
      Impl::start_own(reduction, sums, stores);
      const auto take_rest = [&](const auto& kept) REDUCEX_IMPL_INLINED {
        Impl::for_each_own(reduction, sums,
                           [&](auto i, const auto& part, int c, auto& sum) REDUCEX_IMPL_INLINED {
                             if constexpr (Plain<decltype(part)>::accumulates) {
                               if (!Sums::of(kept[i], c).is_empty())
                                 sum = Gpu::plus(sum, Sums::of(kept[i], c));
                             }
                           });
      };
      const auto take = [&](const auto& terms, unsigned left) REDUCEX_IMPL_INLINED {
        constexpr int count = Gpu::unroll_for<Reduction>();
        Impl::for_components<count, count>([&](int n) REDUCEX_IMPL_INLINED {
          if (static_cast<unsigned>(n) * cut.lanes >= left) return;
          Impl::for_each_own(reduction, sums,
                             [&](auto i, const auto& part, int c, auto& sum)
                                 REDUCEX_IMPL_INLINED { sum.add_term(part.bits(terms[n][i], c)); });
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
                           to.form == Form::rounded ? Output<void>(&rounded)
                                                    : Output<void>(&whole, unrounded_form<Fixed>),
                           0);
            if (lanes.rank() != 0) return;
            to.form == Form::rounded ? problem.finish(to.number<Fixed>(c), rounded)
                                     : store_whole(problem, i, point, c, whole);
          });
    }
  }

  /// A call, as it is seldom needed and long.
  template <class Problem, class Result, class Sum>
  REDUCEX_IMPL_DEVICE_CALL static void store_whole(const Problem& problem, Result i,
                                                   typename Problem::Point point, int c,
                                                   const Sum& sum) {
    problem.store(i, point, c, sum);
  }
};

/// A block adds a tile's terms to a BlockSum, as in a flat reduction, so their sizes do not matter.
template <class Device, class F, class Reduction>
class LongKernel {
  using Values = typename Reduction::Values;
  using Packed = Gpu::Packed<Values>;
  using Table = Gpu::BlockSum<Device, Reduction::max_digits <= few_digits ? Gpu::max_banks : 0>;

 public:
  template <class Problem, class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Cut& cut, const Problem& problem,
                                      const Argument& argument, const Reduction& reduction) {
    const F& functor = Gpu::unstage(argument);
    if (cut.doubts.are_none()) return;
    const Table table(cut.banks);
    const Seat seat(cut);
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t item = Device::block(); item < cut.tiles * cut.splits;
         item += Device::blocks()) {
      const std::uint64_t split = item / cut.tiles, tile = item - split * cut.tiles,
                          first = tile * cut.columns, own = first + seat.column;
      const auto columns = static_cast<unsigned>(
          problem.kept.length - first < cut.columns ? problem.kept.length - first : cut.columns);
      if (!cut.doubts.has(first, columns)) continue;
      const bool is_seated = seat.column < columns;
      const std::uint64_t from = split * cut.share,
                          to = split + 1 < cut.splits ? from + cut.share : problem.reduced.length;
      const auto point = problem.kept.point(own);
      Values values;
      reduction.init(functor, values);
      Device::barrier();
      if constexpr (Reduction::has_exact) table.clear(reduction.digits());
      Along::evaluate(
          problem, functor, reduction, point, from + seat.rank, is_seated ? to : 0, seat.size,
          values,
          [&](const auto& kept) REDUCEX_IMPL_INLINED { Gpu::deposit_rest(table, reduction, kept); },
          [&](const auto& terms, unsigned /*left*/) REDUCEX_IMPL_INLINED {
            if (Reduction::has_exact) Device::reconverge(Device::active());  // As in ReduceKernel.
            Gpu::deposit_terms(table, reduction, terms);
          });
      join_column(cut, seat, functor, reduction, values);

      const Gpu::GridWords words{cut.sums + first * reduction.digits(), nullptr, 1, 0};
      const Gpu::GridSum<Device> whole(words, false, 0);
      const unsigned digits = is_seated ? reduction.digits() : 0, bank = seat.column * cut.lanes;
      const auto own_total = [&](unsigned d) REDUCEX_IMPL_INLINED {
        return table.total(d, bank, cut.lanes, seat.lane);
      };
      if (cut.splits > 1) {
        const Gpu::PlainWords<Device> partials{cut.partials};
        REDUCEX_IMPL_NO_UNROLL
        for (unsigned d = seat.rank; d < digits; d += seat.size)
          whole.add_total(d * columns + seat.column, own_total(d));
        if (Reduction::has_values && is_seated && seat.rank == 0) {
          const Packed packed = Packed::of(values);
          for (unsigned w = 0; w < Packed::count; ++w)
            partials.store((own * cut.splits + split) * Packed::count + w, packed.word[w]);
        }
        if (!Gpu::arrives_last<Device>(
                cut.tickets + tile, cut.splits,
                *reinterpret_cast<unsigned*>(Device::shared() + cut.flag_offset)))
          continue;
        reduction.init(functor, values);
        REDUCEX_IMPL_NO_UNROLL
        for (unsigned s = seat.rank; Reduction::has_values && is_seated && s < cut.splits;
             s += seat.size) {
          Packed packed;
          for (unsigned w = 0; w < Packed::count; ++w)
            partials.try_load((own * cut.splits + s) * Packed::count + w, packed.word[w]);
          join(functor, reduction, values, packed);
        }
        if constexpr (Reduction::has_values) join_column(cut, seat, functor, reduction, values);
      }
      if (Reduction::has_values && is_seated && seat.rank == 0)
        problem.store_values(reduction, functor, point, values);
      if constexpr (Reduction::has_exact) {
        REDUCEX_IMPL_NO_UNROLL
        for (unsigned d = seat.rank; d < digits; d += 5 * seat.size) {
          std::int64_t totals[5];  // Their loads overlap.
          REDUCEX_IMPL_UNROLL
          for (unsigned n = 0, at = d; n < 5; ++n, at += seat.size)
            totals[n] = at >= digits     ? 0
                        : cut.splits > 1 ? whole.total(at * columns + seat.column)
                                         : own_total(at);
          REDUCEX_IMPL_UNROLL
          for (unsigned n = 0, at = d; n < 5; ++n, at += seat.size) {
            if (at < digits) table.totals(bank).set(at, totals[n]);
          }
        }
        Device::barrier();
        reduction.for_exact([&](auto i, const auto& part) {
          REDUCEX_IMPL_NO_UNROLL
          for (auto c = static_cast<int>(seat.rank);
               is_seated && cut.doubts.has(own) && c < part.components();
               c += static_cast<int>(seat.size)) {
            FixedPoint<typename Plain<decltype(part)>::Fixed> sum;
            sum.add_digits(table.totals(bank, part.digit_of(c)));
            problem.store(i, point, c, sum);
          }
        });
      }
    }
  }

 private:
  /// A thread's column, its bank among the column's, and its rank among the column's `size`
  /// threads.
  struct Seat {
    unsigned column, lane, rank, size;

    REDUCEX_IMPL_DEVICE explicit Seat(const Cut& cut)
        : column(Device::thread() % cut.banks / cut.lanes),
          lane(Device::thread() % cut.banks % cut.lanes),
          rank(Device::thread() / cut.banks * cut.lanes + lane),
          size(Device::threads() / cut.banks * cut.lanes) {}
  };

  REDUCEX_IMPL_DEVICE static void join(const F& functor, const Reduction& reduction, Values& values,
                                       const Packed& packed) {
    Values other;
    packed.unpack(other);
    reduction.join(functor, values, other);
  }

  /// Leaves each column's join with its rank 0, in a fixed order. It always has a barrier.
  REDUCEX_IMPL_DEVICE static void join_column(const Cut& cut, const Seat& seat, const F& functor,
                                              const Reduction& reduction, Values& values) {
    Packed* const slots =
        reinterpret_cast<Packed*>(Device::shared() + cut.value_offset) + seat.column * seat.size;
    const bool is_seated = seat.column < cut.columns;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned left = seat.size; Reduction::has_values && left > 1; left = (left + 1) / 2) {
      const unsigned half = (left + 1) / 2;
      if (is_seated && seat.rank >= half && left > seat.rank) slots[seat.rank] = Packed::of(values);
      Device::barrier();
      if (is_seated && seat.rank + half < left)
        join(functor, reduction, values, slots[seat.rank + half]);
    }
    Device::barrier();
  }
};

}  // namespace ReduceX::Impl::Along
