#pragma once

#include <ReduceX/algorithm/segmented/gpu/Backlog.hpp>
#include <ReduceX/algorithm/segmented/gpu/LaneSum.hpp>
#include <ReduceX/collective/BlockSum.hpp>
#include <ReduceX/collective/GridSum.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Segmented {

/// Sums the backlog's segments in the whole range, and empties it.
template <class Device, class Problem>
class BacklogKernel {
  using Fixed = typename Problem::Fixed;
  // A small BlockSum is quick to clear, and a product's gathered loads hide its bank conflicts.
  static constexpr unsigned banks = Fixed::of_products ? 8 : 16;
  static constexpr std::size_t sum_bytes = Fixed::digits * 2 * banks * sizeof(std::uint32_t);

 public:
  static constexpr std::size_t sum_words = Fixed::digits + 1;
  static constexpr std::size_t shared_bytes = sum_bytes + sum_words * sizeof(std::int64_t);

  template <class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Argument& argument, const Backlog& backlog) {
    const Problem& problem = Gpu::unstage(argument);
    const Segments segments = problem.segments();
    Backlog::Counts& counts = *backlog.counts;
    std::uint64_t medium = Device::load(&counts.medium), pieces = Device::load(&counts.pieces);
    const std::uint64_t misfit = ~Device::load(&counts.misfit);
    const bool fits = misfit >= segments.count;
    if (Problem::is_checked && Device::block() == 0 && Device::thread() == 0) {
      const Misfit found{misfit, fits ? 0 : segments.offsets[misfit],
                         fits ? 0 : segments.offsets[misfit + 1]};
      Gpu::store_value(Gpu::StampedWords<Device, true>{backlog.outbox, backlog.stamp}, 0, found);
    }
    if (medium == 0 && pieces == 0 && fits) return;
    if (!fits || medium > backlog.most_medium || pieces > backlog.most_pieces) medium = pieces = 0;

    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = Device::block(); i < pieces; i += Device::blocks())
      sum_piece(problem, backlog, backlog.pieces[i]);

    // Counted from the last block, since the first ones have had the most pieces.
    const std::uint64_t threads = std::uint64_t{Device::blocks()} * Device::threads();
    const std::uint64_t own =
        threads - (Device::block() + std::uint64_t{1}) * Device::threads() + Device::thread();
    const unsigned lanes = Device::warp_size();
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = own / lanes; i < medium; i += threads / lanes) {
      const std::uint64_t s = backlog.medium[i];
      const auto sum = Segmented::sum_in_lanes<Device>(
          problem, segments.offsets[s], static_cast<unsigned>(segments.length(s)), lanes);
      if (own % lanes == 0) problem.store(s, sum);
    }

    if (arrives_last(&counts.ended_blocks, Device::blocks()) && Device::thread() == 0) {
      Device::store(&counts.medium, std::uint64_t{0});
      Device::store(&counts.pieces, std::uint64_t{0});
      Device::store(&counts.misfit, std::uint64_t{0});
    }
  }

 private:
  REDUCEX_IMPL_DEVICE static std::int64_t* totals() {
    return reinterpret_cast<std::int64_t*>(Device::shared() + sum_bytes);
  }

  REDUCEX_IMPL_DEVICE static bool arrives_last(std::uint64_t* arrivals, std::uint64_t expected) {
    return Gpu::arrives_last<Device>(reinterpret_cast<unsigned*>(arrivals),
                                     static_cast<unsigned>(expected),
                                     *reinterpret_cast<unsigned*>(totals() + Fixed::digits));
  }

  REDUCEX_IMPL_DEVICE static void sum_piece(const Problem& problem, const Backlog& backlog,
                                            Backlog::Piece piece) {
    const Segments segments = problem.segments();
    const std::uint64_t begin = segments.offsets[piece.segment],
                        length = segments.length(piece.segment);
    const std::uint64_t first = piece.number * Backlog::piece_length;
    const auto count = static_cast<unsigned>(
        length - first < Backlog::piece_length ? length - first : Backlog::piece_length);

    const Gpu::BlockSum<Device, banks> block_sum;
    block_sum.clear(Fixed::digits);
    const auto row = block_sum.template row<Fixed>();
    constexpr unsigned unroll = terms_in_flight<Fixed>;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < count; i += unroll * Device::threads()) {
      typename Fixed::Term terms[unroll];
      Segmented::read_terms(problem, begin + first + i, Device::threads(), count - i, terms,
                            [&](const auto& rest) REDUCEX_IMPL_INLINED { rest.add_to(row); });
      row.add_terms(terms);
    }
    Device::barrier();

    const std::uint64_t pieces = Backlog::pieces_in(length);
    const Gpu::GridWords words{
        backlog.sums + (begin - segments.first) / Backlog::piece_length * sum_words, nullptr, 1, 0};
    const Gpu::GridSum<Device> whole(words, false, 0);
    if (pieces > 1) {
      Gpu::for_block<Device>(Fixed::digits,
                             [&](unsigned d) { whole.add_total(d, block_sum.total(d)); });
      if (!arrives_last(words.words + Fixed::digits, pieces)) return;
    }
    Gpu::for_block<Device>(Fixed::digits, [&](unsigned d) {
      totals()[d] = pieces > 1 ? whole.total(d) : block_sum.total(d);
    });
    Device::barrier();
    if (Device::thread() == 0) problem.store(piece.segment, DigitTotals<Fixed>{totals()}.round());
  }
};

}  // namespace ReduceX::Impl::Segmented
