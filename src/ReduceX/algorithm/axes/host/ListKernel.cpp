#include <ReduceX/algorithm/axes/host/Lists.hpp>
#include <ReduceX/algorithm/segmented/host/vector/InLanes.hpp>

namespace ReduceX::Impl::Segmented {
REDUCEX_IMPL_COMPILE(settle_in_lanes, Along::Lists<FixedFormat<float>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, Along::Lists<FixedFormat<double>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, Along::Lists<FixedFormat<float, 2>>);
REDUCEX_IMPL_COMPILE(settle_in_lanes, Along::Lists<FixedFormat<double, 2>>);
}  // namespace ReduceX::Impl::Segmented
