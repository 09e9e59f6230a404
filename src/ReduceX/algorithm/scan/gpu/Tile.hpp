#pragma once

// Turns one tile's terms, in shared memory, into its rounded prefixes. It knows no functor.

#include <ReduceX/algorithm/scan/gpu/WideSum.hpp>

namespace ReduceX::Impl::Scan {

/// Each way is slower and surer than the one before, and relies on what that has posted and found.
enum class Way {
  double_doubles,  ///< Exact while every sum fits in two doubles
  estimates,       ///< Two doubles, and a bound on what they lose
  words,           ///< Integers over the whole range, which never fail
  none             ///< The prefixes are done.
};

/// Each thread has `Run` neighbouring terms. That is odd, so no two lanes meet in a bank.
/// All the block's threads call each member.
template <class Device, class T, unsigned Run>
class Tile {
  using Fixed = FixedFormat<T>;
  using TileSum = WideSum<Device, T>;
  using Block = Gpu::Team<Device, true>;

 public:
  struct Shared {
    std::uint32_t table[Fixed::digits * 2 * TileSum::banks];  ///< A BlockSum's, which comes first.
    TileSum before, through;
    DoubleDouble earlier;  ///< The sum before the tile, if pairs hold it.
    std::uint64_t number;
    std::int64_t stop;          ///< Where the look-back stopped.
    bool has_own, has_through;  ///< Whether these sums are posted as pairs.
    unsigned is_last;           ///< For `arrives_last`.
  };

  static constexpr std::size_t shared_bytes(std::size_t threads) {
    return sizeof(Shared) + (threads * Run + 1) * sizeof(T);
  }
  REDUCEX_IMPL_DEVICE static Shared& shared() {
    return *reinterpret_cast<Shared*>(Device::shared());
  }

  /// The terms, and then the sums through each. Element -1 is the sum before the tile.
  REDUCEX_IMPL_DEVICE static T* values() { return reinterpret_cast<T*>(&shared() + 1) + 1; }

  /// Tries `way`, or the next if that cannot hold the tile's sum. Returns, after a barrier, the way
  /// to try next. With `needs_through`, the first warp gets the exact sum through the tile.
  REDUCEX_IMPL_DEVICE static Way round_prefixes(Way way, const Board& board, std::uint64_t tile,
                                                bool needs_through) {
    DoubleDouble before;
    const bool has_pairs =
        way == Way::double_doubles && scan_pairs(board, tile, before) && !needs_through;
    const bool is_proven = has_pairs           ? round_pairs(before)
                           : way == Way::words ? round_exactly()
                                               : round_estimates(board, tile, needs_through);
    return !Block{}.any(!is_proven) ? Way::none : has_pairs ? Way::estimates : Way::words;
  }

 private:
  /// Posts the tile's sums and looks back, as far as pairs hold them. Returns whether they do.
  REDUCEX_IMPL_DEVICE static bool scan_pairs(const Board& board, std::uint64_t tile,
                                             DoubleDouble& before) {
    DoubleDouble own{};
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Run; ++k) own.add(term(k));
    const auto look_back = [&](DoubleDouble total) REDUCEX_IMPL_INLINED {
      const LookBack<Device> tiles{board};
      const bool is_first = Device::thread() == 0;
      DoubleDouble earlier{};
      std::int64_t stop = 0;
      const bool has_own = Device::vote(is_first && !total.is_spoilt()) != 0;
      if (has_own) {
        if (is_first) tiles.post(tile, Reach::own, total);
        earlier = tiles.sum_before(tile, stop);
      }
      if (is_first) {
        total.add(shared().earlier = earlier);
        // Or the second double would grow along the scan.
        total.level[1] = two_sum(total.level[0], total.level[1]);
        if (!total.is_spoilt()) tiles.post(tile, Reach::through, total);
        shared().stop = stop, shared().has_own = has_own, shared().has_through = !total.is_spoilt();
      }
    };
    before = Block{}.scan(own, look_back).before, before.add(shared().earlier);
    return shared().has_through;
  }

  // These three return whether this thread has proven its prefixes.

  /// Starts from the sum before this thread's terms.
  REDUCEX_IMPL_DEVICE static bool round_pairs(DoubleDouble sum) {
    bool proven = Device::thread() != 0 || Scan::round_unspoilt(sum, values()[-1]);
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Run; ++k) {
      sum.add(term(k));
      proven &= Scan::round_unspoilt(sum, run()[k]);
    }
    return proven && !sum.is_spoilt();
  }

  REDUCEX_IMPL_DEVICE_CALL static bool round_estimates(const Board board, std::uint64_t tile,
                                                       bool needs_through) {
    carry_wide(board, tile, needs_through);
    const StrictEstimate start =
        Device::thread() == 0 ? shared().before.estimate() : StrictEstimate{};
    StrictEstimate sum = start;
    for (unsigned k = 0; k < Run; ++k) sum.add(as_double(run()[k]));
    sum = Block{}.scan(sum).before, sum.add(start);
    bool proven = Device::thread() != 0 || Impl::try_round(sum, values()[-1]);
    for (unsigned k = 0; k < Run; ++k) {
      sum.add(as_double(run()[k]));
      proven &= Impl::try_round(sum, run()[k]);
    }
    return proven;
  }

  REDUCEX_IMPL_DEVICE_CALL static bool round_exactly() {
    T terms[Run];
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < Run; ++k) terms[k] = run()[k];
    const auto own = Impl::addends_of<Fixed>(Run, [](unsigned k) { return run()[k]; });
    std::int64_t carried = 0;
    Exact<T> sum;
    sum.add_digits(shared().before.digit);
    REDUCEX_IMPL_NO_UNROLL
    for (int i = 0; i != Column::none;) {
      const Gpu::Scanned<Column> columns = Block{}.scan(own.column(i, carried));
      columns.before.add_to(sum, i), i = columns.all.next;
    }
    if (Device::thread() == 0) values()[-1] = sum.round();
    return Scan::round_prefixes<StrictArithmetic>(sum, terms, Run, run()), true;
  }

  REDUCEX_IMPL_DEVICE static T* run() { return values() + Device::thread() * Run; }

  REDUCEX_IMPL_DEVICE static FewDoubles<1> term(unsigned k) { return {{as_double(run()[k])}}; }

  /// Finds the exact sum before the tile, and posts what `scan_pairs` could not. It is inlined, as
  /// compute-sanitizer misreads a return under two conditions, and then reports the next barrier.
  REDUCEX_IMPL_DEVICE static void carry_wide(const Board& board, std::uint64_t tile,
                                             bool needs_through) {
    Shared& all = shared();
    const typename TileSum::Table table;
    const bool is_first_warp = Device::thread() < Device::warp_size();
    if (!all.has_own) {
      table.clear(Fixed::digits);
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned k = 0; k < Run; ++k)
        table.template row<Fixed>().add_terms({Scan::bits_of(run()[k])});
      Device::barrier();
      if (is_first_warp) {
        all.through.take(table);
        all.through.post(board, tile, Reach::own);
        std::int64_t stop = 0;
        LookBack<Device>{board}.sum_before(tile, stop);
        if (Device::thread() == 0) all.stop = stop;
      }
      Device::barrier();
    }

    table.clear(Fixed::digits);
    REDUCEX_IMPL_NO_UNROLL
    for (std::int64_t other = all.stop + Device::thread(); other < static_cast<std::int64_t>(tile);
         other += Device::threads()) {
      if (other < 0) continue;
      TileSum::add_posted(table, board, static_cast<std::uint64_t>(other),
                          other == all.stop ? Reach::through : Reach::own);
    }
    Device::barrier();
    if (!is_first_warp) return;
    all.before.take(table);

    const bool posts = !all.has_through && tile % Board::wide_period == 0;
    if (!posts && !needs_through) return;
    if (Device::thread() == 0) TileSum::add_posted(table, board, tile, Reach::own);
    Device::lane_barrier();
    all.through.take(table);
    if (posts) all.through.post(board, tile, Reach::through);
  }
};

}  // namespace ReduceX::Impl::Scan
