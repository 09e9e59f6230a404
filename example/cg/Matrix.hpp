#pragma once

#include <string>
#include <vector>

namespace Example {

/// A symmetric matrix in compressed rows, on the host.
struct Matrix {
  std::vector<int> offsets{0}, columns;
  std::vector<double> values;

  int rows() const { return static_cast<int>(offsets.size()) - 1; }
};

/// Throws std::runtime_error, with the cause, unless the file holds a real, square and symmetric
/// matrix in the coordinate form of Matrix Market.
Matrix read_matrix(const std::string& path);

}  // namespace Example
