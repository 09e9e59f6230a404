#pragma once

#include <ReduceX/collective/WarpJoin.hpp>
#include <ReduceX/linalg/sparse/gpu/BacklogKernel.hpp>
#include <ReduceX/number/Estimate.hpp>

namespace ReduceX::Impl::Sparse {

/// A thread loads so many entries before it uses any.
inline constexpr unsigned entries_in_flight = 4;

/// Each row goes to 2^`log_lanes` neighbouring threads of a warp. Blocks are whole warps.
template <class Device, class Column>
struct EstimateKernel {
  template <class T>
  REDUCEX_IMPL_DEVICE static void run(const Problem<T>& problem, const Backlog& backlog,
                                      const unsigned& log_lanes) {
    const unsigned lanes = 1U << log_lanes;
    const unsigned lane = Device::thread() & (lanes - 1);
    const std::uint64_t rows_a_block = Device::threads() >> log_lanes;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t first = Device::block() * rows_a_block; first < problem.rows;
         first += Device::blocks() * rows_a_block) {
      const std::uint64_t row = first + (Device::thread() >> log_lanes);
      const std::uint64_t begin = row < problem.rows ? problem.offsets[row] : 0;
      const std::uint64_t length = row < problem.rows ? problem.offsets[row + 1] - begin : 0;
      const bool fits = length <= Backlog::short_length * lanes;

      Estimate<> estimate =
          share(problem, begin, fits ? static_cast<unsigned>(length) : 0, lane, lanes);
      Gpu::join_in_warp<Device>(estimate, Device::warp_size(), lanes,
                                [](Estimate<>& sum, const Estimate<>& more) { sum.add(more); });
      if (lane != 0 || row >= problem.rows) continue;
      if (T sum; fits && Sparse::try_round(estimate, sum)) {
        problem.store(row, sum);
      } else {
        backlog.add<Device>(row, length);
      }
    }
  }

 private:
  template <class T>
  REDUCEX_IMPL_DEVICE static Estimate<> share(const Problem<T>& problem, std::uint64_t begin,
                                              unsigned length, unsigned lane, unsigned lanes) {
    const T* const values = problem.values + begin;
    const Column* const columns = static_cast<const Column*>(problem.column_of.data) + begin;
    Estimate<> estimate{};
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned first = lane; first < length; first += entries_in_flight * lanes) {
      T a[entries_in_flight];
      T x[entries_in_flight];
      Column column[entries_in_flight];
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < entries_in_flight; ++k) {
        const unsigned entry = first + k * lanes;
        column[k] = entry < length ? columns[entry] : 0;
        a[k] = entry < length ? values[entry] : 0;
      }
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < entries_in_flight; ++k)
        x[k] = first + k * lanes < length ? problem.x_at(column[k]) : 0;
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < entries_in_flight; ++k) estimate.add_product<T>(a[k], x[k]);
    }
    return estimate;
  }
};

}  // namespace ReduceX::Impl::Sparse
