#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <ReduceX.hpp>

namespace ReduceX::Impl::Sparse {

template <class... Parameters>
inline constexpr bool is_crs<KokkosSparse::CrsMatrix<Parameters...>> = true;

}  // namespace ReduceX::Impl::Sparse
