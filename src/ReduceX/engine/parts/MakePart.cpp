#include <ReduceX/engine/parts/MakePart.hpp>
#include <stdexcept>
#include <string>

namespace ReduceX::Impl {

namespace {
[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument("ReduceX::parallel_reduce: " + cause);
}
}  // namespace

void check_array_result(long long count, std::size_t limit, std::size_t room, bool contiguous) {
  if (count < 0) {
    refuse(
        "an array result needs a count that is not negative: the functor's value_count, or the "
        "second argument of ExactSum<T[]>");
  }
  const auto size = static_cast<std::size_t>(count);
  if (size > limit) {
    refuse("an exact array of " + std::to_string(count) + " values; allowed are up to " +
           std::to_string(limit));
  }
  if (size > room) {
    refuse("value_count is " + std::to_string(count) + ", but the result holds only " +
           std::to_string(room) + " values");
  }
  if (!contiguous) refuse("the result View is not contiguous");
}

void check_result_exists(const void* result) {
  if (result == nullptr) refuse("the result is a null pointer, or a View that is not allocated");
}

void refuse_other_accumulator() { refuse(REDUCEX_IMPL_OTHER_ACCUMULATOR); }

}  // namespace ReduceX::Impl
