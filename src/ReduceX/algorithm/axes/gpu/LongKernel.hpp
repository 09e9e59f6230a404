#pragma once

#include <ReduceX/algorithm/axes/gpu/Cut.hpp>
#include <ReduceX/algorithm/axes/gpu/Evaluate.hpp>

namespace ReduceX::Impl::Along {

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
        if (Reduction::has_values && is_seated && seat.rank == 0)
          Gpu::store_value(partials, (own * cut.splits + split) * Packed::count, values);
        if (!Gpu::arrives_last<Device>(
                cut.tickets + tile, cut.splits,
                *reinterpret_cast<unsigned*>(Device::shared() + cut.flag_offset)))
          continue;
        reduction.init(functor, values);
        REDUCEX_IMPL_NO_UNROLL
        for (unsigned s = seat.rank; Reduction::has_values && is_seated && s < cut.splits;
             s += seat.size) {
          Values other;
          Gpu::load_value<Device>(partials, (own * cut.splits + s) * Packed::count, other);
          reduction.join(functor, values, other);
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
            problem.store(
                i, point, c,
                DigitTotals<typename Plain<decltype(part)>::Fixed, typename Table::Totals>{
                    table.totals(bank, part.digit_of(c))});
          }
        });
      }
    }
  }

 private:
  /// A thread's column, its bank among the column's, and its rank among their `size` threads.
  struct Seat {
    unsigned column, lane, rank, size;

    REDUCEX_IMPL_DEVICE explicit Seat(const Cut& cut)
        : column(Device::thread() % cut.banks / cut.lanes),
          lane(Device::thread() % cut.banks % cut.lanes),
          rank(Device::thread() / cut.banks * cut.lanes + lane),
          size(Device::threads() / cut.banks * cut.lanes) {}
  };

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
      if (Values other; is_seated && seat.rank + half < left)
        slots[seat.rank + half].unpack(other), reduction.join(functor, values, other);
    }
    Device::barrier();
  }
};

}  // namespace ReduceX::Impl::Along
