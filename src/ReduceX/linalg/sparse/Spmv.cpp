#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <ReduceX/linalg/sparse/OnGpu.hpp>
#include <ReduceX/linalg/sparse/Spmv.hpp>
#include <ReduceX/linalg/sparse/Transpose.hpp>
#include <optional>

namespace ReduceX::Impl::Sparse {

namespace {

/// Cuts the vectors to the rows that the product uses. Refuses them if they are short, or overlap.
template <class T>
void fit_vectors(const char* function, bool transposed, const Matrix<T>& matrix, Vectors& x,
                 Vectors& y) {
  const auto text = [](std::uint64_t rows, std::uint64_t columns) {
    return std::to_string(rows) + " x " + std::to_string(columns);
  };
  const std::uint64_t read = transposed ? matrix.rows : matrix.columns;
  const std::uint64_t written = transposed ? matrix.columns : matrix.rows;
  if (x.rows < read || y.rows < written || x.columns != y.columns) {
    refuse(function, "the extents do not match: A is " + text(matrix.rows, matrix.columns) +
                         (transposed ? " and transposed" : "") + ", x is " +
                         text(x.rows, x.columns) + " and y is " + text(y.rows, y.columns));
  }
  x.rows = read;
  y.rows = written;
  if (overlap(x, y)) refuse(function, "x and y overlap");
}

template <class Space, class T>
void multiply_column(const char* function, const Space& space, const Problem<T>& problem) {
  if constexpr (SpaceTraits<Space>::is_gpu) {
    using Segmented::block_size;

    multiply_on_gpu<DeviceOf<Space>, Kokkos::LaunchBounds<block_size>>(
        DeviceOf<Space>::launcher(space, Caller{function}), problem, block_size);
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    // A CrsMatrix has made its own offsets.
    if (const auto misfit =
            function == spmv_name
                ? std::nullopt
                : Segmented::find_misfit(problem.segments(), Host::Workers::of(space)))
      refuse(function, "the row map decreases, or passes the " + std::to_string(problem.entries) +
                           " entries, at row " + std::to_string(misfit->segment));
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

  std::optional<Transpose<Space, T>> transpose;
  if (transposed) {
    constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
    transpose.emplace(space, matrix, on_host ? 1024 : 1);
  }
  for (std::uint64_t j = 0; j < y.columns; ++j) {
    multiply_column(function, space,
                    Problem<T>{transposed ? transpose->matrix : matrix, alpha, beta,
                               x.column<const T>(j), y.column<T>(j), x.row_stride, y.row_stride});
  }
  if (transposed) space.fence();
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE_FOR(Space, T)                                                    \
  template void multiply(const char*, const Space&, const char*, T, const Matrix<T>&, Vectors, T, \
                         Vectors);
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE(Space) \
  REDUCEX_IMPL_INSTANTIATE_FOR(Space, float) REDUCEX_IMPL_INSTANTIATE_FOR(Space, double)
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_INSTANTIATE)

}  // namespace ReduceX::Impl::Sparse
