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

/// Sums the `terms` of each column into `results`, which are in `Memory`. `matrix` tells which way
/// their memory runs.
template <class Memory, class Space, class Terms, class Ranks, class Finish = Along::Overwrite>
void sum_columns(const char* function, const Space& space, const Terms& terms,
                 const Vectors& matrix, const Vectors& results, const Ranks& ranks,
                 Finish finish = {}) {
  using Line = Along::Box<std::uint64_t, 1>;
  using Part = ExactPart<typename Terms::Sum, Output<void>>;
  const auto line = [](std::uint64_t length) {
    return Line{{}, {std::max<std::uint64_t>(length, 1)}, length};
  };
  const std::uint64_t length = matrix.rows * Terms::calls,
                      run = matrix.columns == 1 || matrix.row_stride < matrix.column_stride
                                ? length + 1
                                : Terms::calls;
  auto target = Along::Target<1>::template in<Space, Memory>(results.data, results.element_bytes,
                                                             Terms::form);
  target.stride[0] = static_cast<std::int64_t>(results.row_stride);
  const Along::Problem<Line, Line, RowAndColumn, 1, Finish> problem{
      line(results.rows), line(length), run, {}, {target}, finish};
  Along::reduce<Kokkos::LaunchBounds<>>({{function, function}, Hints{}, 2}, space, problem, terms,
                                        Reduction<Part>(Part{}), ranks);
}

}  // namespace ReduceX::Impl::Blas
