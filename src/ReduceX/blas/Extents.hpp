#pragma once

#include <cstddef>

namespace ReduceX::Impl::Blas {

struct Extents {
  std::size_t rows, columns;
};

/// Throws std::invalid_argument unless x and y fit each other and `results`.
void check_extents(const char* function, Extents x, Extents y, std::size_t results,
                   const void* result);

}  // namespace ReduceX::Impl::Blas
