#pragma once

#include <ReduceX/blas/Overlap.hpp>

namespace ReduceX::Impl::Blas {

/// Throws std::invalid_argument unless x and y fit each other, and `result` can take their columns.
void check_arguments(const char* function, const Footprint& result, const Footprint& x,
                     const Footprint& y);

}  // namespace ReduceX::Impl::Blas
