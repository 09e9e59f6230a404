#pragma once

// A sum for each column of a matrix, as a reduction along an axis.

#include <ReduceX/algorithm/axes/Dispatch.hpp>
#include <ReduceX/linalg/Vectors.hpp>

namespace ReduceX::Impl::Blas {

/// The indexer that gives a row and a column.
struct RowAndColumn {
  template <class Point>
  REDUCEX_IMPL_FORCEINLINE Tuple<std::int64_t, std::int64_t> operator()(const Point& column,
                                                                        const Point& row) const {
    return {{static_cast<std::int64_t>(row.offset[0])},
            {static_cast<std::int64_t>(column.offset[0])}};
  }
};

/// `matrix` tells which way its memory runs, and a row counts `calls` times. The results are in
/// `Memory`.
template <class Space, class Memory, class Finish = Along::Overwrite>
auto column_problem(const Vectors& matrix, int calls, const Vectors& results, Form form,
                    Finish finish = {}) {
  using Line = Along::Box<std::uint64_t, 1>;
  const std::uint64_t length = matrix.rows * static_cast<unsigned>(calls);
  const Along::Target<1> target{results.column<char>(0),
                                results.element_bytes,
                                form,
                                Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible,
                                Kokkos::SpaceAccessibility<Space, Memory>::accessible,
                                {static_cast<std::int64_t>(results.row_stride)}};
  return Along::Problem<Line, Line, RowAndColumn, 1, Finish>{
      {{}, {std::max<std::uint64_t>(results.rows, 1)}, results.rows},
      {{}, {std::max<std::uint64_t>(length, 1)}, length},
      matrix.columns == 1 || matrix.row_stride < matrix.column_stride
          ? length + 1
          : static_cast<unsigned>(calls),
      {},
      {target},
      finish};
}

}  // namespace ReduceX::Impl::Blas
