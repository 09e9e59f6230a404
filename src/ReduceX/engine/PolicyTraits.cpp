#include <ReduceX/engine/PolicyTraits.hpp>
#include <ReduceX/engine/host/Processor.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <stdexcept>
#include <string>

namespace ReduceX::Impl {

void check_unused_hints(const Request& request, int concurrency) {
  constexpr bool has_gpu = SpaceTraits<Kokkos::DefaultExecutionSpace>::is_gpu;
  check_unused_hints(request, concurrency, has_gpu ? nullptr : &Host::processor_name());
}

void check_count(long long count, const char* function) {
  if (count < 0) {
    throw std::invalid_argument(function + (": the count is " + std::to_string(count)) +
                                "; it must not be negative");
  }
}

std::uint64_t grow_box(std::uint64_t length, std::uint64_t extent, std::uint64_t max_extent) {
  if (extent > max_extent) {
    throw std::invalid_argument("ReduceX: an extent of " + std::to_string(extent) +
                                " does not fit the policy's index type; give it a wider IndexType");
  }
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(length, extent, &product) || product >> 63 != 0) {
    throw std::invalid_argument(
        "ReduceX: the range is too long; allowed are up to 2^63 - 1 indices");
  }
  return product;
}

}  // namespace ReduceX::Impl
