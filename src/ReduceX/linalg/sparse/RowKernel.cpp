#include <ReduceX/algorithm/segmented/host/vector/InLanes.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX::Impl::Segmented {
REDUCEX_IMPL_COMPILE(settle_in_lanes, Sparse::Problem<float>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, Sparse::Problem<double>);
}  // namespace ReduceX::Impl::Segmented
