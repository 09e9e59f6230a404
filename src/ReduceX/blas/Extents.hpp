#pragma once

#include <cstddef>

namespace ReduceX::Impl::Blas {

struct Extents {
  std::size_t rows, columns;

  template <class View>
  static Extents of(const View& view) {
    return {view.extent(0), view.extent(1)};
  }
};

/// Throws std::invalid_argument unless x and y fit each other and `results`.
void check_extents(const char* function, Extents x, Extents y, std::size_t results,
                   const void* result);

}  // namespace ReduceX::Impl::Blas
