#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/linalg/sparse/host/Multiply.hpp>
#include <ReduceX/number/Rounding.hpp>
#include <algorithm>
#include <cfenv>
#include <mutex>
#include <vector>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace ReduceX::Impl::Sparse {

namespace {

/// Rounds to nearest and keeps subnormals on this thread, while it lives.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&m_saved);
#ifdef __x86_64__
    _mm_setcsr(_MM_MASK_MASK);  // Intel's fesetenv does not touch the bits that flush.
#endif
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() {
    std::fesetenv(&m_saved);
#ifdef __x86_64__
    _mm_setcsr(m_control);
#endif
  }

 private:
  std::fenv_t m_saved{};
#ifdef __x86_64__
  unsigned m_control = _mm_getcsr();
#endif
};

/// Each chunk takes rows of about equal cost. A row that alone would hold its chunk up is put off,
/// and then shared among all chunks.
template <class T>
class Job {
 public:
  Job(const Problem<T>& problem, int chunks, Host::InstructionSet set)
      : m_problem(problem),
        m_chunks(static_cast<std::uint64_t>(chunks)),
        m_set(set),
        m_longest(chunks == 1 ? problem.entries
                              : std::max<std::uint64_t>(8192, problem.entries / (8 * m_chunks))) {}

  void run(const RunChunks& run_chunks) {
    const auto in_parallel = [&](const auto& work) {
      run_chunks(
          [](const void* job, int chunk) {
            (*static_cast<decltype(&work)>(job))(static_cast<std::uint64_t>(chunk));
          },
          &work);
    };
    in_parallel([&](std::uint64_t chunk) { multiply_rows(chunk); });
    if (m_long_rows.empty()) return;
    in_parallel([&](std::uint64_t chunk) { add_shares(chunk); });
    const DefaultArithmetic arithmetic;
    for (const LongRow& each : m_long_rows) m_problem.store(each.row, round_sum(each.sum));
  }

 private:
  struct LongRow {
    std::uint64_t row;
    FixedPoint<FixedFormat<T, 2>> sum;
  };

  std::uint64_t length(std::uint64_t row) const {
    return m_problem.offsets[row + 1] - m_problem.offsets[row];
  }

  std::uint64_t first_row(std::uint64_t chunk) const {
    const auto cost = [&](std::uint64_t row) { return m_problem.offsets[row] + 4 * row; };
    if (chunk == m_chunks) return m_problem.rows;
    const std::uint64_t wanted = cost(m_problem.rows) / m_chunks * chunk;
    std::uint64_t low = 0;
    for (std::uint64_t high = m_problem.rows; low < high;) {
      const std::uint64_t middle = (low + high) / 2;
      cost(middle) < wanted ? low = middle + 1 : high = middle;
    }
    return low;
  }

  /// The caller clears the result before the next use of `sum`.
  auto& sum_entries(Host::ProductBatchSum<T>& sum, std::uint64_t begin, std::uint64_t end) const {
    T x[Host::max_batch];
    for (; begin < end; begin += Host::max_batch) {
      const auto count = std::min<std::size_t>(end - begin, Host::max_batch);
      for (std::size_t k = 0; k < count; ++k) x[k] = m_problem.factors(begin + k).b;
      sum.add(m_problem.values + begin, x, count);
    }
    return sum.total();
  }

  void multiply_rows(std::uint64_t chunk) {
    const DefaultArithmetic arithmetic;
    const auto& kernels = Host::kernels_for<Host::RowKernels>(m_set);
    const auto kernel =
        std::get<Host::RowKernels::Kernel<T>>(std::pair(kernels.floats, kernels.doubles));
    Host::ProductBatchSum<T> exact(m_set);
    constexpr std::size_t group = 256;
    std::uint64_t left[group];
    for (std::uint64_t first = first_row(chunk), end = first_row(chunk + 1); first < end;
         first += group) {
      const std::size_t count =
          kernel(m_problem, first, std::min<std::size_t>(end - first, group), left);
      std::for_each_n(left, count, [&](std::uint64_t row) {
        if (length(row) > m_longest) {
          const std::lock_guard lock(m_mutex);
          m_long_rows.push_back({row, {}});
        } else {
          auto& sum = sum_entries(exact, m_problem.offsets[row], m_problem.offsets[row + 1]);
          m_problem.store(row, round_sum(sum));
          sum.clear();
        }
      });
    }
  }

  void add_shares(std::uint64_t chunk) {
    Host::ProductBatchSum<T> exact(m_set);
    for (LongRow& each : m_long_rows) {
      const auto border = [&](std::uint64_t share) {
        return m_problem.offsets[each.row] + length(each.row) * share / m_chunks;
      };
      auto& sum = sum_entries(exact, border(chunk), border(chunk + 1));
      const std::lock_guard lock(m_mutex);
      each.sum.add(sum);
      sum.clear();
    }
  }

  const Problem<T>& m_problem;
  std::uint64_t m_chunks;
  Host::InstructionSet m_set;
  std::uint64_t m_longest;
  std::mutex m_mutex;
  std::vector<LongRow> m_long_rows;
};

}  // namespace

template <class T>
void multiply_on_host(const Problem<T>& problem, int chunks, const RunChunks& run,
                      Host::InstructionSet set) {
  Job<T>(problem, chunks, set).run(run);
}

template void multiply_on_host(const Problem<float>&, int, const RunChunks&, Host::InstructionSet);
template void multiply_on_host(const Problem<double>&, int, const RunChunks&, Host::InstructionSet);

}  // namespace ReduceX::Impl::Sparse
