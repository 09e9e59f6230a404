#pragma once

#include <ReduceX/algorithm/segmented/Segments.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Segmented {

/// The segments that the first kernel leaves to the second, which gives a medium one a warp, and
/// each piece of a long one a block. It never leaves a short one.
struct Backlog {
  /// The first and the last keep the lists and the sums under 2% of the terms' size.
  static constexpr std::uint64_t short_length = 192, medium_length = 4096, piece_length = 16384;

  struct Piece {
    std::uint64_t segment, number;
  };
  struct Counts {
    std::uint64_t medium, pieces, ended_blocks;
    std::uint64_t misfit;  ///< The complement of the first segment whose offsets do not fit, or 0.
  };

  // These two are zero between calls.
  Counts* counts;
  /// For a segment of several pieces: its digits' sums, then a count of arrivals. No two such
  /// segments begin within one piece's length, so that tells which are a segment's.
  std::uint64_t* sums;

  std::uint64_t* medium;
  Piece* pieces;
  /// Only segments that overlap, because their offsets decrease, can need more.
  std::uint64_t most_medium, most_pieces;

  /// Only a checked problem has an outbox. It gets a Misfit from the second kernel, and then a word
  /// from the first, if there is any backlog.
  static constexpr unsigned alert_word = Gpu::Packed<Misfit>::count;
  std::uint64_t* outbox;
  std::uint32_t stamp;

  REDUCEX_IMPL_FORCEINLINE static std::uint64_t pieces_in(std::uint64_t length) {
    return (length + piece_length - 1) / piece_length;
  }

  template <class Device>
  REDUCEX_IMPL_DEVICE void add(std::uint64_t segment, std::uint64_t length) const {
    if (length <= medium_length) {
      const std::uint64_t place = Device::add(&counts->medium, std::uint64_t{1});
      if (place < most_medium) medium[place] = segment;
      if (place == 0) alert<Device>();
    } else {
      const std::uint64_t place = Device::add(&counts->pieces, pieces_in(length));
      REDUCEX_IMPL_NO_UNROLL
      for (std::uint64_t k = 0; k < pieces_in(length) && place + k < most_pieces; ++k)
        pieces[place + k] = {segment, k};
      if (place == 0) alert<Device>();
    }
  }

  template <class Device>
  REDUCEX_IMPL_DEVICE void note_misfit(std::uint64_t segment) const {
    std::uint64_t seen = Device::load(&counts->misfit);
    if (seen == 0) alert<Device>();
    while (seen < ~segment) seen = Device::compare_exchange(&counts->misfit, seen, ~segment);
  }

 private:
  template <class Device>
  REDUCEX_IMPL_DEVICE void alert() const {
    if (outbox != nullptr) Gpu::StampedWords<Device, true>{outbox, stamp}.store(alert_word, 0);
  }
};

}  // namespace ReduceX::Impl::Segmented
