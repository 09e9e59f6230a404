#include <ReduceX/linalg/axes/Arguments.hpp>

namespace ReduceX::Impl::Along {

void check_result(const Caller& caller, const Axis* axes, int rank, const Shape& result,
                  const void* data) {
  bool is_empty = false;
  for (const Axis* axis = axes; axis != axes + rank; ++axis) {
    if (axis->is_reduced) continue;
    const auto name = [&] { return "axis " + std::to_string(axis->in_result) + " of the result"; };
    const std::uint64_t end = static_cast<std::uint64_t>(axis->lower) + axis->extent,
                        extent = result.extent[axis->in_result];
    if (axis->lower < 0)
      refuse(caller.name(), "the lower bound for ", name(), " is ", axis->lower,
             "; a kept axis may not have a negative one");
    if (axis->extent != 0 && extent < end)
      refuse(caller.name(), "the result is too short: ", name(), " has the extent ", extent,
             ", and needs ", end);
    is_empty |= axis->extent == 0;
  }
  if (data == nullptr && !is_empty)
    refuse(caller.name(), "the result is a View that is not allocated");
}

}  // namespace ReduceX::Impl::Along
