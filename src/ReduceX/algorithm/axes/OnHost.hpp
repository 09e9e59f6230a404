#pragma once

// A host thread takes a *tile* of neighbouring sums at a time. It gathers a batch of terms for
// each, in the order of memory, and hands each batch to a vector kernel. Sums that are one batch
// are rounded as segments.

#include <ReduceX/algorithm/axes/Problem.hpp>
#include <ReduceX/algorithm/reduce/OnHost.hpp>
#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

namespace ReduceX::Impl::Along {

/// One exact part's sums of a tile, by column and then by component.
template <class Part>
struct TileSums {
  using Fixed = typename Part::Fixed;
  std::vector<typename Fixed::Value> terms;
  std::vector<typename Fixed::Scalar> rounded;
  std::vector<FixedPoint<Fixed>> words, first_words;
  std::vector<Host::BatchSumOf<Fixed>> batches;  ///< One for each component, which all columns use.
};

template <class Problem, class F, class Reduction>
class HostJob {
  using Values = typename Reduction::Values;
  using Point = typename Problem::Point;

 public:
  HostJob(const Problem& problem, const F& functor, const Reduction& reduction,
          std::uint64_t threads)
      : m_problem(problem), m_functor(functor), m_reduction(reduction) {
    const std::size_t components = std::max(1U, reduction.components());
    const std::uint64_t extent = problem.kept.extent[0], length = problem.reduced.length;
    // A tile is wide so that it reads long stretches of memory, or has a short list for each lane.
    std::uint64_t widest =
        std::min<std::uint64_t>(long_stretch / problem.run, most_sums / components);
    // One sum alone reads as well if it is all one run, or has long runs that lie in the cache.
    const bool is_cached = problem.kept.length * length < cached_terms,
               streams = problem.run >= (is_cached ? long_run : length);
    if (widest == 0 || (streams && length > longest_short_list)) widest = 1;
    // Threads share short sums a whole tile at a time.
    const bool is_short = length <= longest_unshared;
    if (is_short)
      widest = std::min(widest, std::max<std::uint64_t>(problem.kept.length / threads, 8));
    m_across = (extent + widest - 1) / widest, m_columns = (extent + m_across - 1) / m_across;
    m_batch = std::clamp<std::size_t>((is_cached ? most_gathered / 2 : most_gathered) /
                                          (m_columns * components) / Host::batch_granule *
                                          Host::batch_granule,
                                      Host::batch_granule, Host::max_batch);
    m_pitch = round_up(std::min<std::uint64_t>(m_batch, length), Host::batch_granule) + 8;
    // Threads share long sums evenly, and so may begin and end within a tile.
    m_grain = is_short ? std::max<std::uint64_t>(length, 1) : 1;
    m_grains = problem.kept.length / extent * m_across * (is_short ? 1 : length);
    m_chunks.resize(std::clamp<std::uint64_t>(
        problem.kept.length * std::max<std::uint64_t>(length, 16) / least_share, 1,
        std::min(threads, m_grains)));
    for (Chunk& chunk : m_chunks) {
      chunk.values.resize(m_columns + 8), chunk.first_values.resize(m_columns + 8);
      reduction.for_exact([&](auto i, const auto& part) {
        auto& own = chunk.sums[i];
        const std::size_t sums = m_columns * part.capacity;
        own.terms.resize(sums * m_pitch), own.rounded.resize(sums), own.words.resize(sums),
            own.first_words.resize(sums), own.batches.resize(part.capacity);
      });
    }
  }

  std::size_t chunks() const { return m_chunks.size(); }

  void run(std::size_t number) {
    Chunk& chunk = m_chunks[number];
    const Box<std::uint64_t, 1> all{{}, {}, m_grains};
    const std::uint64_t length = std::max<std::uint64_t>(m_problem.reduced.length, 1),
                        first = all.border(number, chunks()) * m_grain,
                        end = all.border(number + 1, chunks()) * m_grain;
    Tile tile = tile_of(first / length);
    for (std::uint64_t at = first, from = first % length; at < end; from = 0, tile = next(tile)) {
      const std::uint64_t count = std::min(length - from, end - at);
      const std::size_t listed =
          add(chunk, tile, from, std::min(count, m_problem.reduced.length), count == length);
      at += count;
      if (count == length) {
        store(chunk, tile, listed);
      } else if (from != 0) {
        chunk.first_tile = tile.number, swap_first(chunk);
      } else {
        chunk.last_tile = tile.number;
      }
    }
  }

  /// Joins the shares of the tiles that several threads have had, in their order.
  void finish() {
    for (std::size_t k = 0; k < chunks(); ++k) {
      Chunk& own = m_chunks[k];
      if (own.last_tile == none) continue;
      const Tile tile = tile_of(own.last_tile);
      for (std::size_t later = k + 1; later < chunks() && m_chunks[later].first_tile == tile.number;
           ++later) {
        const Chunk& other = m_chunks[later];
        for (std::size_t column = 0; column < tile.columns; ++column)
          m_reduction.join(m_functor, own.values[column], other.first_values[column]);
        m_reduction.for_exact([&](auto i, const auto& part) {
          for (std::size_t s = 0; s < tile.columns * part.capacity; ++s)
            own.sums[i].words[s].add(other.sums[i].first_words[s]);
        });
      }
      store(own, tile, 0);
    }
  }

 private:
  static constexpr std::uint64_t none = ~std::uint64_t{0}, long_run = 16;
  /// A longer list is rounded faster by itself than in a lane of a vector.
  static constexpr std::uint64_t longest_short_list = 48;
  // These were measured, and count terms.
  static constexpr std::uint64_t long_stretch = 8192, cached_terms = 1 << 20, most_gathered = 32768,
                                 longest_unshared = 1024, least_share = 2048;
  /// In a tile. An exact one also has a batch of terms.
  static constexpr std::uint64_t most_sums = Reduction::has_exact ? 128 : 1024;

  struct Tile {
    std::uint64_t number;
    Point first;
    std::size_t columns;
  };
  /// A thread keeps its share of a tile that another has begun apart, as `first_...`.
  struct alignas(Host::slot_alignment) Chunk {
    std::vector<Values> values, first_values;
    typename Reduction::template ForExactParts<TileSums> sums;
    std::uint64_t first_tile = none, last_tile = none;
  };

  Tile tile_at(std::uint64_t number, const Point& first) const {
    return {number, first,
            std::min<std::size_t>(m_columns, m_problem.kept.extent[0] - first.offset[0])};
  }
  Tile tile_of(std::uint64_t number) const {
    return tile_at(number, m_problem.kept.point(number / m_across * m_problem.kept.extent[0] +
                                                number % m_across * m_columns));
  }
  Tile next(Tile tile) const {
    m_problem.kept.advance(tile.first,
                           {{static_cast<typename Problem::Kept::Offset>(tile.columns)}});
    return tile_at(tile.number + 1, tile.first);
  }

  void swap_first(Chunk& chunk) const {
    chunk.values.swap(chunk.first_values);
    m_reduction.for_exact(
        [&](auto i, const auto& /*part*/) { chunk.sums[i].words.swap(chunk.sums[i].first_words); });
  }

  template <class Box, std::size_t... A, class... Offsets>
  REDUCEX_IMPL_INLINED static typename Box::Point point_of(
      const Leaves<std::index_sequence<A...>, Offsets...>& offsets) {
    return {{offsets[At<A>{}]...}};
  }

  /// Starts the tile's sums anew, with `count` reduced points. If those are all, and one batch,
  /// their terms stay listed. It then returns their number.
  std::size_t add(Chunk& chunk, const Tile& tile, std::uint64_t from, std::uint64_t count,
                  bool is_all) const {
    require_stack_room<typename Reduction::Kept>();
    for (std::size_t column = 0; column < tile.columns; ++column)
      m_reduction.init(m_functor, chunk.values[column]);
    m_reduction.for_exact([&](auto i, const auto& part) {
      for (std::size_t s = 0; s < tile.columns * part.capacity; ++s) chunk.sums[i].words[s].clear();
    });
    if constexpr (is_valid<Host::FactorArraysCall, F>) {
      const auto arrays = m_functor.impl_factor_arrays(
          static_cast<std::int64_t>(m_problem.first.offset[0] + tile.first.offset[0]));
      if (auto& own = chunk.sums[At<0>{}]; arrays.a != nullptr && m_columns == 1 && count > 256) {
        own.batches[0].add(arrays.a + from, arrays.b + from, count);
        own.words[0].add(own.batches[0].total()), own.batches[0].total().clear();
        return 0;
      }
    }
    auto along = from == 0 ? typename Problem::Reduced::Point{} : m_problem.reduced.point(from);
    for (std::uint64_t left = count; left != 0;) {
      const std::size_t length =
          Reduction::has_exact ? std::min<std::uint64_t>(left, m_batch) : left;
      gather(chunk, tile, along, from + count - left, length);
      if (is_all && length == count) return length;
      left -= length;
      m_reduction.for_exact([&](auto i, const auto& part) {
        for (std::size_t s = 0; s < tile.columns * part.capacity; ++s)
          add_batch(chunk.sums[i], s, length, m_columns > 1 || left == 0);
      });
    }
    return 0;
  }

  /// Takes `length` reduced points from `along`, which is number `from`.
  void gather(Chunk& chunk, const Tile& tile, typename Problem::Reduced::Point& along,
              std::uint64_t from, std::size_t length) const {
    // Local copies, which the compiler knows that no store of a term can change.
    const Problem problem = m_problem;
    const std::size_t pitch = m_pitch;
    typename Reduction::Kept kept;
    const auto take = [&](const Point& point, const auto& at, std::size_t column, std::size_t k,
                          Values& values) REDUCEX_IMPL_INLINED {
      typename Reduction::Terms terms;
      auto indices = problem.indices(point, at);
      Host::call_functor(m_functor, indices, m_reduction, values, kept, terms);
      m_reduction.for_each_rest(
          kept, [&](auto i, const auto& part, int c, const auto& sum) REDUCEX_IMPL_INLINED {
            sum.add_to(chunk.sums[i].words[column * part.capacity + static_cast<std::size_t>(c)]);
          });
      m_reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
        for (int c = 0; c < part.capacity; ++c)
          chunk.sums[i].terms[(column * part.capacity + static_cast<std::size_t>(c)) * pitch + k] =
              part.scalar(terms[i], c);
      });
    };
    using Reduced = typename Problem::Reduced;
    const auto for_columns = [&](const auto& visit) REDUCEX_IMPL_INLINED {
      Point point = tile.first;
      for (std::size_t column = 0, columns = tile.columns; column < columns;
           ++column, ++point.offset[0])
        visit(point, column);
    };
    std::size_t done = 0;
    // A long run is walked to its end, where that of the next column begins.
    while ((m_columns == 1 || problem.run >= long_run) && done < length) {
      const std::size_t count = std::min<std::uint64_t>(
          length - done, m_columns == 1 ? length : problem.run - (from + done) % problem.run);
      for_columns([&, first = along](const Point& point, std::size_t column) REDUCEX_IMPL_INLINED {
        Values values = chunk.values[column];
        Host::walk(problem.reduced, along = first, count,
                   [&](std::size_t k, auto at) REDUCEX_IMPL_INLINED {
                     take(point, point_of<Reduced>(at), column, done + k, values);
                   });
        chunk.values[column] = values;
      });
      done += count;
    }
    const auto take_rows = [&](auto at_once) REDUCEX_IMPL_INLINED {
      constexpr std::size_t rows = decltype(at_once)::value;
      for (; length - done >= rows; done += rows) {
        typename Reduced::Point row[rows];
        for (auto& at : row) at = along, problem.reduced.advance(along, {{1}});
        for_columns([&](const Point& point, std::size_t column) REDUCEX_IMPL_INLINED {
          for (std::size_t r = 0; r < rows; ++r)
            take(point, row[r], column, done + r, chunk.values[column]);
        });
      }
    };
    // The parts of long rows lie far apart, so only several at once keep the memory busy.
    if (m_across > 1) take_rows(At<8>{});
    take_rows(At<1>{});
  }

  template <class Sums>
  void add_batch(Sums& own, std::size_t s, std::size_t length, bool hands_on) const {
    using Fixed = typename Sums::Fixed;
    auto& batches = own.batches[s % own.batches.size()];
    if constexpr (Fixed::of_products) {
      Host::Batches<Fixed> factors;
      for (std::size_t k = 0; k < length; ++k) factors.put(k, own.terms[s * m_pitch + k]);
      factors.add_to(batches, 0, length);
    } else {
      batches.add(&own.terms[s * m_pitch], length);
    }
    if (hands_on) own.words[s].add(batches.total()), batches.total().clear();
  }

  void store(Chunk& chunk, const Tile& tile, std::size_t listed) const {
    m_reduction.for_exact([&](auto i, const auto& part) {
      using Fixed = typename Plain<decltype(part)>::Fixed;
      if (listed == 0 || m_problem.output(i, tile.first).form != Form::rounded) return;
      const std::size_t sums = tile.columns * part.capacity;
      const Segmented::EvenLists<Fixed> lists{
          {m_pitch}, listed, chunk.sums[i].terms.data(), chunk.sums[i].rounded.data()};
      Segmented::round_lists(lists, 0, sums, sums > 2 && listed <= longest_short_list);
    });
    Point point = tile.first;
    for (std::size_t column = 0; column < tile.columns; ++column, ++point.offset[0]) {
      m_problem.store_values(m_reduction, m_functor, point, chunk.values[column]);
      m_reduction.for_exact([&](auto i, const auto& part) {
        using Fixed = typename Plain<decltype(part)>::Fixed;
        const Output<void> to = m_problem.output(i, point);
        for (int c = 0; c < part.capacity; ++c) {
          const std::size_t s = column * part.capacity + static_cast<std::size_t>(c);
          const auto& words = chunk.sums[i].words[s];
          if (listed != 0 && to.form == Form::rounded && words.low() == words.high() &&
              words.specials() == 0) {
            m_problem.finish(to.number<Fixed>(c), chunk.sums[i].rounded[s]);
          } else {
            if (listed != 0) add_batch(chunk.sums[i], s, listed, true);
            m_problem.store(i, point, c, words);
          }
        }
      });
    }
  }

  const Problem& m_problem;
  const F& m_functor;
  const Reduction& m_reduction;
  std::uint64_t m_across;  ///< The tiles along the fastest kept axis.
  std::size_t m_columns, m_batch, m_pitch;
  /// Chunks end at multiples of the first, of tiles' reduced points.
  std::uint64_t m_grain, m_grains;
  std::vector<Chunk> m_chunks;
};

template <class Space, class Problem, class F, class Reduction>
void on_host(const Space& space, const Problem& problem, const F& functor,
             const Reduction& reduction) {
  HostJob<Problem, F, Reduction> job(problem, functor, reduction,
                                     static_cast<std::uint64_t>(space.concurrency()));
  Host::run_chunks(space, job.chunks(), [&job](std::uint64_t chunk) { job.run(chunk); });
  job.finish();
  record_launch(Reduction::kind(), {Engine::host, static_cast<std::int64_t>(job.chunks())});
}

}  // namespace ReduceX::Impl::Along
