#pragma once

#include <ReduceX/engine/gpu/device/Protocol.hpp>
#include <ReduceX/engine/gpu/device/Table.hpp>
#include <ReduceX/engine/parts/Tuple.hpp>
#include <ReduceX/sparse/ExactRow.hpp>
#include <ReduceX/sparse/gpu/Backlog.hpp>

namespace ReduceX::Impl::Sparse {

/// Sums the backlog's rows in the whole range of products, and empties it.
template <class Device, class T>
class BacklogKernel {
  using Span = Impl::Span<T, 2>;
  // A small table is quick to clear, and a piece's gathered loads hide its bank conflicts.
  static constexpr unsigned columns = 8;
  static constexpr std::size_t table_bytes = Span::rows * 2 * columns * sizeof(std::uint32_t);

 public:
  static constexpr std::size_t sum_words = Span::rows + 1;
  static constexpr std::size_t shared_bytes = table_bytes + sum_words * sizeof(std::int64_t);

  REDUCEX_IMPL_DEVICE static void run(const Problem<T>& problem, const Backlog& backlog,
                                      const unsigned& /*log_lanes*/, const Nothing& /*unused*/) {
    Backlog::Counts& counts = *backlog.counts;
    const std::uint64_t short_rows = Device::load(&counts.short_rows);
    const std::uint64_t pieces = Device::load(&counts.pieces);
    if (short_rows == 0 && pieces == 0) return;

    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = Device::block(); i < pieces; i += Device::blocks())
      sum_piece(problem, backlog, backlog.pieces[i]);
    const std::uint64_t threads = Device::threads();
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = Device::block() * threads + Device::thread(); i < short_rows;
         i += Device::blocks() * threads) {
      ExactRow<T>{problem}(backlog.short_rows[i]);
    }

    if (arrives_last(&counts.ended_blocks, Device::blocks()) && Device::thread() == 0) {
      Device::store(&counts.short_rows, std::uint64_t{0});
      Device::store(&counts.pieces, std::uint64_t{0});
    }
  }

 private:
  REDUCEX_IMPL_DEVICE static std::int64_t* totals() {
    return reinterpret_cast<std::int64_t*>(Device::shared() + table_bytes);
  }

  REDUCEX_IMPL_DEVICE static bool arrives_last(std::uint64_t* arrivals, std::uint64_t expected) {
    return Gpu::arrives_last<Device, Fence::device>(
        arrivals, expected, *reinterpret_cast<unsigned*>(totals() + Span::rows));
  }

  REDUCEX_IMPL_DEVICE static void sum_piece(const Problem<T>& problem, const Backlog& backlog,
                                            Backlog::Piece piece) {
    const std::uint64_t begin = problem.offsets[piece.row];
    const std::uint64_t length = problem.offsets[piece.row + 1] - begin;
    const std::uint64_t first = piece.number * Backlog::piece_length;
    const std::uint64_t end =
        length - first < Backlog::piece_length ? length : first + Backlog::piece_length;

    const Gpu::Table<Device, columns> table(columns);
    table.clear(Span::rows);
    constexpr unsigned unroll = 4;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = first + Device::thread(); i < end; i += unroll * Device::threads()) {
      typename Span::Term terms[unroll] = {};
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < unroll; ++k) {
        const std::uint64_t entry = i + k * Device::threads();
        if (entry < end) terms[k] = bit_cast<typename Span::Term>(problem.factors(begin + entry));
      }
      table.template add_terms<Span>(0, terms);
    }
    Device::barrier();

    const std::uint64_t pieces = Backlog::pieces_in(length);
    std::uint64_t* const sums = backlog.sums + begin / Backlog::piece_length * sum_words;
    for_each_row([&](unsigned row) {
      const std::int64_t total = totals()[row] = table.total(row);
      if (pieces > 1 && total != 0) Device::add(sums + row, static_cast<std::uint64_t>(total));
    });
    if (pieces > 1) {
      if (!arrives_last(sums + Span::rows, pieces)) return;
      for_each_row([&](unsigned row) {
        totals()[row] = static_cast<std::int64_t>(Device::load(sums + row));
        Device::store(sums + row, std::uint64_t{0});
      });
    }
    Device::barrier();
    if (Device::thread() == 0) {
      FixedPoint<Span> sum;
      sum.add_rows(totals());
      problem.store(piece.row, round_sum(sum));
    }
  }

  template <class Visit>
  REDUCEX_IMPL_DEVICE static void for_each_row(const Visit& visit) {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned row = Device::thread(); row < Span::rows; row += Device::threads()) visit(row);
  }
};

}  // namespace ReduceX::Impl::Sparse
