#pragma once

#include <ReduceX/Macros.hpp>
#include <cstdint>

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

}  // namespace ReduceX::Impl::Sparse
