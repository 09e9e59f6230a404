#pragma once

#include <ReduceX/algorithm/segmented/OnGpu.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

#ifdef __FAST_MATH__
#error "A row's estimate needs each operation rounded to double, as written."
#endif

namespace ReduceX::Impl::Sparse {

/// A Problem whose estimate knows the type of the columns.
template <class T, class Column>
struct GpuProblem : Problem<T> {
  using Arithmetic = ScalarArithmetic;

  template <unsigned Count>
  REDUCEX_IMPL_DEVICE void estimate(std::uint64_t first, unsigned step, unsigned left,
                                    Estimate<>& sum) const {
    const T* const own_values = this->values + first;
    const Column* const own_columns = static_cast<const Column*>(this->column_of.data) + first;
    T a[Count];
    T b[Count];
    Column column[Count];
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) {
      column[k] = k * step < left ? own_columns[k * step] : 0;
      a[k] = k * step < left ? own_values[k * step] : 0;
    }
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) b[k] = k * step < left ? this->x_at(column[k]) : 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) sum.add_product<T>(a[k], b[k]);
  }
};

/// `block_size` is a multiple of the warp size. `Bounds` are the kernels' launch bounds.
template <class Device, class Bounds, class T>
void multiply_on_gpu(Gpu::Launcher launcher, const Problem<T>& problem, unsigned block_size) {
  const auto run = [&](const auto& typed) {
    Segmented::on_gpu<Device, Bounds, Problem<T>>(std::move(launcher), typed, block_size);
  };
  problem.column_of.wide ? run(GpuProblem<T, std::uint64_t>{problem})
                         : run(GpuProblem<T, std::uint32_t>{problem});
}

}  // namespace ReduceX::Impl::Sparse
