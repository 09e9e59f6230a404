#pragma once

#include <ReduceX/collective/BlockSum.hpp>
#include <ReduceX/collective/GridSum.hpp>
#include <ReduceX/collective/Handover.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX::Impl::Sparse {

/// The rows that the first kernel leaves to the second.
struct Backlog {
  /// One thread sums a row up to this length, and blocks sum the pieces of a longer one.
  static constexpr std::uint64_t short_length = 64;
  static constexpr std::uint64_t piece_length = 8192;

  struct Piece {
    std::uint64_t row, number;
  };
  /// Zero between calls.
  struct Counts {
    std::uint64_t short_rows, pieces, ended_blocks;
  };

  Counts* counts;
  /// For a row of several pieces: its digits' sums, then a count of arrivals. Zero between calls.
  /// No two such rows begin within one piece's length, so that tells which are a row's.
  std::uint64_t* sums;
  std::uint64_t* short_rows;
  Piece* pieces;

  REDUCEX_IMPL_FORCEINLINE static std::uint64_t pieces_in(std::uint64_t length) {
    return (length + piece_length - 1) / piece_length;
  }

  template <class Device>
  REDUCEX_IMPL_DEVICE void add(std::uint64_t row, std::uint64_t length) const {
    if (length <= short_length) {
      short_rows[Device::add(&counts->short_rows, std::uint64_t{1})] = row;
    } else {
      Piece* const own = pieces + Device::add(&counts->pieces, pieces_in(length));
      REDUCEX_IMPL_NO_UNROLL
      for (std::uint64_t k = 0; k < pieces_in(length); ++k) own[k] = {row, k};
    }
  }
};

/// Sums the backlog's rows in the whole range of products, and empties it.
template <class Device, class T>
class BacklogKernel {
  using Fixed = Impl::FixedFormat<T, 2>;
  // A small BlockSum is quick to clear, and a piece's gathered loads hide its bank conflicts.
  static constexpr unsigned banks = 8;
  static constexpr std::size_t sum_bytes = Fixed::digits * 2 * banks * sizeof(std::uint32_t);

 public:
  static constexpr std::size_t sum_words = Fixed::digits + 1;
  static constexpr std::size_t shared_bytes = sum_bytes + sum_words * sizeof(std::int64_t);

  REDUCEX_IMPL_DEVICE static void run(const Problem<T>& problem, const Backlog& backlog,
                                      const unsigned& /*log_lanes*/) {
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
    return reinterpret_cast<std::int64_t*>(Device::shared() + sum_bytes);
  }

  REDUCEX_IMPL_DEVICE static bool arrives_last(std::uint64_t* arrivals, std::uint64_t expected) {
    return Gpu::arrives_last<Device, Fence::device>(
        arrivals, expected, *reinterpret_cast<unsigned*>(totals() + Fixed::digits));
  }

  REDUCEX_IMPL_DEVICE static void sum_piece(const Problem<T>& problem, const Backlog& backlog,
                                            Backlog::Piece piece) {
    const std::uint64_t begin = problem.offsets[piece.row];
    const std::uint64_t length = problem.offsets[piece.row + 1] - begin;
    const std::uint64_t first = piece.number * Backlog::piece_length;
    const std::uint64_t end =
        length - first < Backlog::piece_length ? length : first + Backlog::piece_length;

    const Gpu::BlockSum<Device, banks> block_sum;
    block_sum.clear(Fixed::digits);
    constexpr unsigned unroll = 4;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t i = first + Device::thread(); i < end; i += unroll * Device::threads()) {
      typename Fixed::Term terms[unroll] = {};
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < unroll; ++k) {
        const std::uint64_t entry = i + k * Device::threads();
        if (entry < end) terms[k] = bit_cast<typename Fixed::Term>(problem.factors(begin + entry));
      }
      block_sum.template add_terms<Fixed>(0, terms);
    }
    Device::barrier();

    const std::uint64_t pieces = Backlog::pieces_in(length);
    const Gpu::GridWords words{backlog.sums + begin / Backlog::piece_length * sum_words, nullptr, 1,
                               0};
    const Gpu::GridSum<Device> row_sum(words, false, 0);
    if (pieces > 1) {
      for_each_digit([&](unsigned d) { row_sum.add_total(d, block_sum.total(d)); });
      if (!arrives_last(words.words + Fixed::digits, pieces)) return;
    }
    for_each_digit(
        [&](unsigned d) { totals()[d] = pieces > 1 ? row_sum.total(d) : block_sum.total(d); });
    Device::barrier();
    if (Device::thread() == 0) {
      FixedPoint<Fixed> sum;
      sum.add_digits(totals());
      problem.store(piece.row, round_sum(sum));
    }
  }

  template <class Visit>
  REDUCEX_IMPL_DEVICE static void for_each_digit(const Visit& visit) {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned d = Device::thread(); d < Fixed::digits; d += Device::threads()) visit(d);
  }
};

}  // namespace ReduceX::Impl::Sparse
