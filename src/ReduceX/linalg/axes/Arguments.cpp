#include <ReduceX/linalg/axes/Arguments.hpp>
#include <numeric>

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

// Slices of one array can lie between each other, so where the spans meet, each result is looked
// for in the input.
void check_apart(const Caller& caller, const Shape& input, const void* from,
                 std::size_t input_bytes, const Shape& result, const void* to,
                 std::size_t result_bytes) {
  if (input.size() == 0 || result.size() == 0) return;
  const auto first = reinterpret_cast<std::uintptr_t>(from),
             other = reinterpret_cast<std::uintptr_t>(to);
  if (first + (input.offset(input.size() - 1) + 1) * input_bytes <= other ||
      other + (result.offset(result.size() - 1) + 1) * result_bytes <= first)
    return;
  unsigned slowest_first[Shape::max_rank];
  std::iota(slowest_first, slowest_first + Shape::max_rank, 0U);
  std::sort(slowest_first, slowest_first + Shape::max_rank,
            [&](unsigned a, unsigned b) { return input.stride[a] > input.stride[b]; });
  const auto is_input = [&](std::uintptr_t address) {
    if (address < first) return false;
    std::uint64_t rest = (address - first) / input_bytes;
    for (const unsigned d : slowest_first) {
      if (input.stride[d] != 0)
        rest -= std::min(rest / input.stride[d], input.extent[d] - 1) * input.stride[d];
    }
    return rest == 0;
  };
  for (std::uint64_t k = 0; k < result.size(); ++k) {
    const std::uintptr_t element = other + result.offset(k) * result_bytes;
    for (std::size_t byte = 0; byte < result_bytes; byte += sizeof(float)) {
      if (is_input(element + byte)) refuse(caller.name(), "the result overlaps the input");
    }
  }
}

}  // namespace ReduceX::Impl::Along
