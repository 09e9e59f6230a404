#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/linalg/blas/Columns.hpp>
#include <ReduceX/linalg/blas/Gemv.hpp>

namespace ReduceX::Impl::Blas {

namespace {

template <class T>
struct ScaledInAnyMode : Scaled<T> {
  REDUCEX_IMPL_FORCEINLINE void operator()(T& result, T sum) const {
    [[maybe_unused]] const OwnArithmetic arithmetic{};
    Scaled<T>::operator()(result, *static_cast<volatile T*>(&sum));
  }
};

template <class T>
struct ScaleEach {
  ScaledInAnyMode<T> scaled;
  const T* sums;
  T* y;
  std::size_t stride;
  KOKKOS_FUNCTION void operator()(std::uint64_t k) const { scaled(y[k * stride], sums[k]); }
};

}  // namespace

template <class Space, class T>
void scale_into(const Space& space, Scaled<T> scaled, const T* sums, const Vectors& y) {
  Unseen::loop(space, y.rows, ScaleEach<T>{{scaled}, sums, y.column<T>(0), y.row_stride});
}

Vectors gemv_columns(const char* function, const char* trans, Vectors a, const Vectors& x,
                     const Vectors& y) {
  const bool transposed = is_transposed(function, trans, /*is_dense=*/true);
  const std::size_t read = transposed ? a.rows : a.columns,
                    written = transposed ? a.columns : a.rows;
  if (x.rows != read || y.rows != written) {
    refuse(function, "the extents do not match: A is " + std::to_string(a.rows) + " x " +
                         std::to_string(a.columns) + (transposed ? " and transposed" : "") +
                         ", x has " + std::to_string(x.rows) + " elements and y has " +
                         std::to_string(y.rows));
  }
  if (written != 0 &&
      (y.data == nullptr || (read != 0 && (a.data == nullptr || x.data == nullptr))))
    refuse(function, "A, x or y is a View that is not allocated");
  if (overlap(y, x) || overlap(y, a)) refuse(function, "y overlaps A or x");
  if (!transposed) std::swap(a.rows, a.columns), std::swap(a.row_stride, a.column_stride);
  return a;
}

template <class Space, class T>
void multiply_columns(const char* function, const Space& space, Scaled<T> scaled,
                      const Vectors& columns, const Vectors& x, const Vectors& y) {
  using Part = ExactPart<typename GemvTerms<T>::Sum, Output<void>>;
  Along::reduce<Kokkos::LaunchBounds<>>(
      {{function, function}, Hints{}, 2}, space,
      column_problem<Space, typename Space::memory_space>(columns, 1, y, Form::rounded,
                                                          ScaledInAnyMode<T>{scaled}),
      GemvTerms<T>{Columns<T>::of(columns), Columns<T>::of(x)}, Reduction<Part>(Part{}));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE_FOR(Space, T)                                         \
  template void multiply_columns(const char*, const Space&, Scaled<T>, const Vectors&, \
                                 const Vectors&, const Vectors&);                      \
  template void scale_into(const Space&, Scaled<T>, const T*, const Vectors&);
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE(Space) \
  REDUCEX_IMPL_INSTANTIATE_FOR(Space, float) REDUCEX_IMPL_INSTANTIATE_FOR(Space, double)
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_INSTANTIATE)

}  // namespace ReduceX::Impl::Blas
