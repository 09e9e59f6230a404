#include <ReduceX/engine/Finalize.hpp>
#include <ReduceX/engine/ToolsScope.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/sparse/Checks.hpp>
#include <ReduceX/sparse/ExactRow.hpp>
#include <ReduceX/sparse/Multiply.hpp>
#include <ReduceX/sparse/Transpose.hpp>
#include <ReduceX/sparse/host/Multiply.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>
#include <optional>

#ifdef REDUCEX_IMPL_HAS_GPU
#include <ReduceX/engine/gpu/vendor/Device.hpp>
#include <ReduceX/sparse/gpu/Multiply.hpp>
#endif

namespace ReduceX::Impl::Sparse {

namespace {

template <class Space, class T>
void multiply_column(const Space& space, const Problem<T>& problem) {
  const std::string label = tools_label(spmv_name, "");
  if constexpr (SpaceTraits<Space>::is_gpu) {
#ifdef REDUCEX_IMPL_HAS_GPU
    using Device = Gpu::VendorDevice;
    constexpr unsigned block_size = 256;
    const ToolsScope tools(label, space);
    multiply_on_gpu<Device, Kokkos::LaunchBounds<block_size>>(
        Gpu::vendor_context(Device::device_of(space)), Device::stream_of(space), problem,
        block_size);
#endif
  } else if constexpr (SpaceTraits<Space>::has_engine) {
    const int chunks = space.concurrency();
    multiply_on_host(problem, chunks, [&](Host::ChunkFunction work, const void* job) {
      Host::run_chunks(label, space, chunks, /*dynamic=*/false, work, job);
    });
  } else {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(space, 0, problem.rows),
                         ExactRow<T>{problem});
  }
}

}  // namespace

template <class Space, class T>
void multiply(const Space& space, const char* mode, T alpha, const Matrix<T>& matrix,
              Vectors<const T> x, T beta, Vectors<T> y) {
  require_kokkos(spmv_name);
  const bool transposed = is_transposed(mode);
  fit_vectors(transposed, matrix, x, y);
  if (y.rows == 0 || y.columns == 0) return;

  std::optional<Transpose<Space, T>> transpose;
  if (transposed) {
    constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
    transpose.emplace(space, matrix, on_host ? 1024 : 1);
  }
  for (std::uint64_t j = 0; j < y.columns; ++j) {
    multiply_column(space, Problem<T>{transposed ? transpose->matrix : matrix, alpha, beta,
                                      x.data + j * x.column_stride, y.data + j * y.column_stride,
                                      x.row_stride, y.row_stride});
  }
  if (transposed) space.fence();
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE_FOR(Space, T)                                                \
  template void multiply(const Space&, const char*, T, const Matrix<T>&, Vectors<const T>, T, \
                         Vectors<T>);
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE(Space) \
  REDUCEX_IMPL_INSTANTIATE_FOR(Space, float) REDUCEX_IMPL_INSTANTIATE_FOR(Space, double)
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_INSTANTIATE)

}  // namespace ReduceX::Impl::Sparse
