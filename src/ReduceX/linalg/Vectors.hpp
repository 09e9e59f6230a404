#pragma once

#include <ReduceX/call/Shape.hpp>

namespace ReduceX::Impl {

/// The memory of any View.
struct Elements {
  const void* data;
  std::size_t element_bytes;
  Shape shape;
};

/// Whether the two share a byte. Slices of one array can lie between each other, and then do not.
bool overlap(const Elements& a, const Elements& b);

/// The memory of a vector or multivector, of any layout. The strides count elements.
struct Vectors {
  const void* data;
  std::size_t element_bytes, rows = 1, columns = 1, row_stride = 1;
  std::size_t column_stride = 0;  ///< 0 if there is one column, which can then stand for all.

  template <class View>
  static Vectors of(const View& view) {
    Vectors found{view.data(), sizeof(typename View::value_type)};
    if constexpr (unsigned{View::rank} >= 1)
      found.rows = view.extent(0), found.row_stride = view.stride(0);
    if constexpr (unsigned{View::rank} >= 2) {
      found.columns = view.extent(1);
      if (found.columns != 1 && found.rows != 0) found.column_stride = view.stride(1);
    }
    return found;
  }

  operator Elements() const {  // NOLINT(*-explicit-*)
    return {data, element_bytes, {2, {rows, columns}, {row_stride, column_stride}}};
  }
  std::string extents() const { return std::to_string(rows) + " x " + std::to_string(columns); }

  template <class T>
  T* column(std::size_t j) const {
    return reinterpret_cast<T*>(static_cast<char*>(const_cast<void*>(data)) +
                                j * column_stride * element_bytes);
  }
};

/// Whether a product's mode asks for the transpose. As in Kokkos Kernels, only its first letter
/// counts, and C conjugates a sparse matrix, but also transposes a dense one.
bool is_transposed(const char* function, const char* mode, bool is_dense);

/// Throws std::invalid_argument unless x and y fit each other, and `result` can take their columns.
void check_arguments(const char* function, const Vectors& result, const Vectors& x,
                     const Vectors& y);

/// Throws std::invalid_argument unless the two have one length, and are the same or apart.
void check_prefix_views(const char* function, const Vectors& in, const Vectors& out);

/// Throws std::invalid_argument unless there is one more offset than sums, or none of either, and
/// the sums lie apart from the rest. `terms` has no rows if they come from a functor.
void check_segment_views(const char* function, const Vectors& offsets, const Vectors& terms,
                         const Vectors& sums);

/// Throws std::invalid_argument unless these are contiguous, fit each other, and lie apart from y.
void check_sparse_views(const char* function, const Vectors& row_map, const Vectors& columns,
                        const Vectors& values, const Vectors& y);

}  // namespace ReduceX::Impl
