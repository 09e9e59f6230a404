#include <ReduceX/blas/Checks.hpp>
#include <stdexcept>
#include <string>

namespace ReduceX::Impl::Blas {

void check_arguments(const char* function, const Footprint& result, const Footprint& x,
                     const Footprint& y) {
  const std::size_t results = result.rows;
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument(function + (": " + cause));
  };
  const auto text = [](const Footprint& extents) {
    return std::to_string(extents.rows) + " x " + std::to_string(extents.columns);
  };
  if (x.rows != y.rows || (x.columns != y.columns && x.columns != 1 && y.columns != 1))
    refuse("the extents do not match: x is " + text(x) + " and y is " + text(y));
  const std::size_t columns = x.columns == 1 ? y.columns : x.columns;
  if (results != columns) {
    refuse("the extents do not match: the input has " + std::to_string(columns) +
           " columns, and the result's extent is " + std::to_string(results));
  }
  if (results != 0 && result.data == nullptr) refuse("the result View is not allocated");
  // One result is written after all is read; several are not.
  if (results > 1 && (overlap(result, x) || overlap(result, y)))
    refuse("the result View overlaps the input");
}

}  // namespace ReduceX::Impl::Blas
