#include <ReduceX/algorithm/segmented/OnGpu.hpp>
#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <ReduceX/linalg/sparse/Spmv.hpp>
#include <optional>

namespace ReduceX::Impl::Sparse {

namespace {

/// Cuts the vectors to the rows that the product uses. Refuses them if they are short, or overlap.
template <class T>
void fit_vectors(const char* function, bool transposed, const Matrix<T>& matrix, Vectors& x,
                 Vectors& y) {
  const std::uint64_t read = transposed ? matrix.rows : matrix.columns;
  const std::uint64_t written = transposed ? matrix.columns : matrix.rows;
  if (x.rows < read || y.rows < written || x.columns != y.columns) {
    refuse(function, "the extents do not match: A is ",
           Vectors{{}, 0, matrix.rows, matrix.columns}.extents(),
           transposed ? " and transposed" : "", ", x is ", x.extents(), " and y is ", y.extents());
  }
  x.rows = read, y.rows = written;
  if (overlap(x, y)) refuse(function, "x and y overlap");
}

/// The transpose, which `memory` gets to own, by a counting sort. Atomics decide the order within a
/// new row, which no result depends on. Each index of a kernel takes `run` entries, so long rows
/// are shared. Throws std::invalid_argument if an entry lies outside the matrix.
template <class Space, class T, class Words>
Matrix<T> transpose(const Space& space, const Matrix<T>& from, std::uint64_t run, Words& memory) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint64_t>>;
  const bool wide = from.rows > std::numeric_limits<std::uint32_t>::max();
  const std::uint64_t row_words = wide ? from.entries : (from.entries + 1) / 2;
  memory = Words(
      Kokkos::view_alloc(space, Kokkos::WithoutInitializing, spmv_name + std::string(" transpose")),
      from.columns + 1 + row_words + (from.entries * sizeof(T) + 7) / 8);
  // `next[j]` counts column j's entries, then is where its next one goes, and ends where it ends.
  std::uint64_t *const next = memory.data() + 1, *const rows = next + from.columns;
  T* const values = reinterpret_cast<T*>(rows + row_words);
  const Matrix<T> to{from.columns, from.rows, from.entries, {next - 1, true}, {rows, wide}, values};
  Unseen::fill(space, Words(memory.data(), from.columns + 1));
  if (from.rows == 0) return to;

  const Range each_run(space, 0, (from.entries + run - 1) / run);
  const auto count = KOKKOS_LAMBDA(std::uint64_t i, int& outside) {
    for (std::uint64_t k = from.entry(i * run), end = from.entry((i + 1) * run); k < end; ++k) {
      const std::uint64_t column = from.column_of[k];
      if (column < from.columns)
        Kokkos::atomic_add(next + column, std::uint64_t{1});
      else
        outside = 1;
    }
  };
  int any_outside = 0;
  Unseen::reduce(each_run, count, Kokkos::Max<int, Kokkos::HostSpace>(any_outside));
  if (any_outside == 1)
    refuse(spmv_name, "the matrix has an entry whose column is negative or not below numCols()");

  const auto place = KOKKOS_LAMBDA(std::uint64_t j, std::uint64_t& before, bool final) {
    const std::uint64_t entries = next[j];
    if (final) next[j] = before;
    before += entries;
  };
  Unseen::scan(Range(space, 0, from.columns), place);

  const auto move = KOKKOS_LAMBDA(std::uint64_t i) {
    const std::uint64_t first = from.entry(i * run);
    std::uint64_t row = 0;
    for (std::uint64_t past = from.rows; row + 1 < past;) {
      const std::uint64_t middle = (row + past) / 2;
      (from.offsets[middle] <= first ? row : past) = middle;
    }
    for (std::uint64_t k = first, end = from.entry((i + 1) * run); k < end; ++k) {
      while (from.offsets[row + 1] <= k) ++row;
      const auto at = Kokkos::atomic_fetch_add(next + from.column_of[k], std::uint64_t{1});
      values[at] = from.values[k];
      if (wide)
        rows[at] = row;
      else
        reinterpret_cast<std::uint32_t*>(rows)[at] = static_cast<std::uint32_t>(row);
    }
  };
  Unseen::loop(each_run, move);
  return to;
}

template <class Space, class T>
void multiply_column(const char* function, const Space& space, const Problem<T>& problem) {
  if constexpr (SpaceTraits<Space>::is_gpu) {
    Segmented::on_gpu<DeviceOf<Space>, Kokkos::LaunchBounds<Segmented::block_size>>(
        DeviceOf<Space>::launcher(space, Caller{function}), problem, Segmented::block_size);
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    // A CrsMatrix has made its own offsets.
    if (const auto misfit =
            function == spmv_name
                ? std::nullopt
                : Segmented::find_misfit(problem.segments(), Host::Workers::of(space)))
      refuse(function, "the row map decreases, or passes the ", problem.entries,
             " entries, at row ", misfit->segment);
    Segmented::run_job(problem.segments(), Segmented::TermWork(problem), Host::Workers::of(space));
  } else {
    Unseen::loop(space, problem.rows, Segmented::ExactSegment<Problem<T>>{problem});
  }
}

}  // namespace

template <class Space, class T>
void multiply(const char* function, const Space& space, const char* mode, T alpha,
              const Matrix<T>& matrix, Vectors x, T beta, Vectors y) {
  require_kokkos(function);
  const bool transposed = is_transposed(function, mode, /*is_dense=*/false);
  fit_vectors(function, transposed, matrix, x, y);
  const ToolsScope tools(Seen::loop, space, function);
  if (y.rows == 0 || y.columns == 0) return;

  constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  Kokkos::View<std::uint64_t*, typename Space::memory_space> memory;
  const Matrix<T> used =
      transposed ? Sparse::transpose(space, matrix, on_host ? 1024 : 1, memory) : matrix;
  for (std::uint64_t j = 0; j < y.columns; ++j) {
    multiply_column(function, space,
                    Problem<T>{used, alpha, beta, x.column<const T>(j), y.column<T>(j),
                               x.row_stride, y.row_stride});
  }
  if (transposed) space.fence();
}

#define REDUCEX_IMPL_EACH(Space)                    \
  REDUCEX_IMPL_INSTANTIATE(multiply, Space, float); \
  REDUCEX_IMPL_INSTANTIATE(multiply, Space, double);
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_EACH)

}  // namespace ReduceX::Impl::Sparse
