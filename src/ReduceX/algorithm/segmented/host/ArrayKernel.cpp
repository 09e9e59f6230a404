#include <ReduceX/algorithm/segmented/Problems.hpp>
#include <ReduceX/algorithm/segmented/host/vector/InLanes.hpp>

namespace ReduceX::Impl::Segmented {
REDUCEX_IMPL_COMPILE(settle_in_lanes, ArrayProblem<float>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, ArrayProblem<double>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, EvenLists<FixedFormat<float>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, EvenLists<FixedFormat<double>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, EvenLists<FixedFormat<float, 2>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, EvenLists<FixedFormat<double, 2>>);
}  // namespace ReduceX::Impl::Segmented
