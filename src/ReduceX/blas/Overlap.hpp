#pragma once

#include <cstddef>

namespace ReduceX::Impl::Blas {

/// The memory of a vector or multivector. The strides count elements.
struct Footprint {
  const void* data;
  std::size_t element_bytes, rows, columns, row_stride, column_stride;
};

/// Whether the two share a byte. Columns of one row-major View lie between each other, and do not.
bool overlap(const Footprint& a, const Footprint& b);

}  // namespace ReduceX::Impl::Blas
