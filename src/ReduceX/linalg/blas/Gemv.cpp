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

}  // namespace

template <class Space, class T>
void scale_into(const Space& space, Scaled<T> scaled, const T* sums, const Vectors& y) {
  T* const first = y.column<T>(0);
  const std::size_t stride = y.row_stride;
  Unseen::loop(
      space, y.rows,
      KOKKOS_LAMBDA(std::uint64_t k) { ScaledInAnyMode<T>{scaled}(first[k * stride], sums[k]); });
}

Vectors gemv_columns(const char* function, const char* trans, Vectors a, const Vectors& x,
                     const Vectors& y) {
  const bool transposed = is_transposed(function, trans, /*is_dense=*/true);
  const std::size_t read = transposed ? a.rows : a.columns,
                    written = transposed ? a.columns : a.rows;
  if (x.rows != read || y.rows != written) {
    refuse(function, "the extents do not match: A is ", a.extents(),
           transposed ? " and transposed" : "", ", x has ", x.rows, " elements and y has ", y.rows);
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
  sum_columns<typename Space::memory_space>(function, space, gemv_terms<T>(columns, x), columns, y,
                                            Alone{}, ScaledInAnyMode<T>{scaled});
}

#define REDUCEX_IMPL_EACH(Space)                             \
  REDUCEX_IMPL_INSTANTIATE(multiply_columns, Space, float);  \
  REDUCEX_IMPL_INSTANTIATE(multiply_columns, Space, double); \
  REDUCEX_IMPL_INSTANTIATE(scale_into, Space, float);        \
  REDUCEX_IMPL_INSTANTIATE(scale_into, Space, double);
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_EACH)

}  // namespace ReduceX::Impl::Blas
