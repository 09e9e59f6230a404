#include <ReduceX/call/MakePart.hpp>
#include <ReduceX/call/PolicyTraits.hpp>

namespace ReduceX::Impl {

void check_count(long long count, const char* function) {
  if (count < 0) refuse(function, "the count is ", count, "; it must not be negative");
}

void check_bounds(std::int64_t lower, std::int64_t upper, std::int64_t least, std::uint64_t most) {
  if (lower < least || (upper > 0 && static_cast<std::uint64_t>(upper) > most)) {
    refuse("ReduceX", "the bounds ", lower, " and ", upper,
           " do not fit the policy's index type, as they must on this back end; "
           "give it Kokkos::IndexType<std::int64_t>");
  }
}

std::uint64_t grow_box(std::uint64_t length, std::uint64_t extent, std::uint64_t max_extent) {
  if (extent > max_extent) {
    refuse("ReduceX", "an extent of ", extent,
           " does not fit the policy's index type; give it a wider IndexType");
  }
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(length, extent, &product) || product >> 63 != 0)
    refuse("ReduceX", "the range is too long; allowed are up to 2^63 - 1 indices");
  return product;
}

void check_array_result(long long count, std::size_t limit, std::size_t room, bool contiguous) {
  if (count < 0) {
    refuse(reduce_name,
           "an array result needs a count that is not negative: the functor's value_count, or the "
           "second argument of ExactSum<T[]>");
  }
  const auto size = static_cast<std::size_t>(count);
  if (size > limit) {
    refuse(reduce_name, "an exact array of ", count, " values; allowed are up to ", limit);
  }
  if (size > room) {
    refuse(reduce_name, "value_count is ", count, ", but the result holds only ", room, " values");
  }
  if (!contiguous) refuse(reduce_name, "the result View is not contiguous");
}

void check_result_exists(const void* result) {
  if (result == nullptr)
    refuse(reduce_name, "the result is a null pointer, or a View that is not allocated");
}

}  // namespace ReduceX::Impl
