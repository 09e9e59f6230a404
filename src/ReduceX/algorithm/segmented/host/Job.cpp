#include <ReduceX/algorithm/segmented/host/Job.hpp>
#include <algorithm>
#include <mutex>
#include <vector>

namespace ReduceX::Impl::Segmented {

namespace {

/// Each chunk takes segments of about equal cost. One that alone would hold its chunk up is put
/// off, and then shared among all chunks.
template <class Fixed>
class Job {
 public:
  Job(const Segments& segments, const HostWork<Fixed>& work, std::uint64_t chunks)
      : m_segments(segments),
        m_work(work),
        m_chunks(chunks),
        m_longest(chunks == 1 ? segments.end
                              : std::max<std::uint64_t>(
                                    8192, cost_before(segments.count) / (8 * m_chunks))) {}

  void run(const Host::Workers& workers) {
    workers.run([&](std::uint64_t chunk) { sum_segments(chunk); });
    if (m_long.empty()) return;
    workers.run([&](std::uint64_t chunk) { add_shares(chunk); });
    for (const Long& each : m_long) m_work.store(each.segment, each.sum.round());
  }

 private:
  struct Long {
    std::uint64_t segment;
    ThreadSum<Fixed> sum;
  };

  std::uint64_t cost_before(std::uint64_t s) const {
    return m_segments.offsets[s] - m_segments.offsets[0] + 4 * s;
  }

  std::uint64_t first_segment(std::uint64_t chunk) const {
    if (chunk == m_chunks) return m_segments.count;
    const std::uint64_t wanted = cost_before(m_segments.count) / m_chunks * chunk;
    std::uint64_t low = 0;
    for (std::uint64_t high = m_segments.count; low < high;) {
      const std::uint64_t middle = (low + high) / 2;
      cost_before(middle) < wanted ? low = middle + 1 : high = middle;
    }
    return low;
  }

  void sum_segments(std::uint64_t chunk) {
    constexpr std::size_t group = 256;
    std::uint64_t left[group];
    ThreadSum<Fixed> sum;
    for (std::uint64_t first = first_segment(chunk), end = first_segment(chunk + 1); first < end;
         first += group) {
      const std::size_t count =
          m_work.settle(first, std::min<std::size_t>(end - first, group), left);
      std::for_each_n(left, count, [&](std::uint64_t s) {
        if (m_segments.length(s) > m_longest) {
          const std::lock_guard lock(m_mutex);
          m_long.push_back({s, {}});
        } else {
          m_work.add(m_segments.offsets[s], m_segments.offsets[s + 1], sum);
          m_work.store(s, sum.round());
          sum.clear();
        }
      });
    }
  }

  void add_shares(std::uint64_t chunk) {
    for (Long& each : m_long) {
      const auto border = [&](std::uint64_t share) {
        return m_segments.offsets[each.segment] +
               m_segments.length(each.segment) * share / m_chunks;
      };
      ThreadSum<Fixed> sum;
      m_work.add(border(chunk), border(chunk + 1), sum);
      const std::lock_guard lock(m_mutex);
      each.sum.add(sum);
    }
  }

  Segments m_segments;
  const HostWork<Fixed>& m_work;
  std::uint64_t m_chunks;
  std::uint64_t m_longest;
  std::mutex m_mutex;
  std::vector<Long> m_long;
};

}  // namespace

template <class Fixed>
void run_job(const Segments& segments, const HostWork<Fixed>& work, const Host::Workers& workers) {
  Job<Fixed>(segments, work, workers.chunks).run(workers);
}

REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, run_job);

std::optional<Misfit> find_misfit(const Segments& segments, const Host::Workers& workers) {
  constexpr std::uint64_t worth_threads = 4096;
  const std::uint64_t shares = segments.count < worth_threads ? 1 : workers.chunks;
  std::mutex mutex;
  std::uint64_t found = segments.count;
  const auto search = [&](std::uint64_t share) {
    const Segments own = segments;
    for (std::uint64_t s = own.count * share / shares, end = own.count * (share + 1) / shares;
         s < end; ++s) {
      if (own.admits(own.offsets[s], own.offsets[s + 1])) continue;
      const std::lock_guard lock(mutex);
      found = std::min(found, s);
      return;
    }
  };
  shares == 1 ? search(0) : workers.run(search);
  if (found == segments.count) return std::nullopt;
  return Misfit{found, segments.offsets[found], segments.offsets[found + 1]};
}

}  // namespace ReduceX::Impl::Segmented
