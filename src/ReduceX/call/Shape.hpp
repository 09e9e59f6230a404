#pragma once

#include <ReduceX/Errors.hpp>
#include <ReduceX/Macros.hpp>
#include <algorithm>
#include <cstdint>
#include <utility>

namespace ReduceX::Impl {

/// A View's extents and strides. Flat numbers are row-major, whatever its layout.
struct Shape {
  static constexpr unsigned max_rank = 8;
  unsigned rank = 1;
  std::uint64_t extent[max_rank] = {};
  std::uint64_t stride[max_rank] = {};

  template <class View>
  static Shape of(const View& view) {
    Shape shape{unsigned{View::rank}};
    std::size_t strides[max_rank + 1] = {};
    view.stride(strides);
    for (unsigned d = 0; d < shape.rank; ++d)
      shape.extent[d] = view.extent(d), shape.stride[d] = strides[d];
    return shape;
  }

  /// The same extents, with no gaps among the first `dimensions`, whose least stride is `step`.
  Shape dense(bool column_major, unsigned dimensions, std::uint64_t step = 1) const {
    Shape shape = *this;
    std::fill_n(shape.stride, rank, 1);
    for (unsigned k = 0; k < dimensions; ++k) {
      const unsigned d = column_major ? k : dimensions - 1 - k;
      shape.stride[d] = std::exchange(step, step * extent[d]);
    }
    return shape;
  }

  /// From the offset of each flat number to that of the next, or 0 if that varies.
  std::uint64_t flat_step() const {
    std::uint64_t step = 1, inner = 1;
    for (unsigned d = rank; d-- != 0; inner *= extent[d]) {
      if (inner == 1) step = stride[d];
      if (extent[d] > 1 && stride[d] != step * inner) return 0;
    }
    return step;
  }

  /// Where flat number `cell` is in the View's memory.
  REDUCEX_IMPL_FUNCTION std::uint64_t offset(std::uint64_t cell) const {
    std::uint64_t sum = 0;
    // With an index that it cannot see, a GPU's compiler would copy this to local memory.
    REDUCEX_IMPL_UNROLL
    for (unsigned d = max_rank - 1; d > 0; --d) {
      if (d >= rank) continue;
      sum += cell % extent[d] * stride[d];
      cell /= extent[d];
    }
    return sum + cell * stride[0];
  }

  /// The offset of the last element, which must exist.
  std::uint64_t last() const {
    std::uint64_t sum = 0;
    for (unsigned d = 0; d < rank; ++d) sum += (extent[d] - 1) * stride[d];
    return sum;
  }

  std::string text() const {
    std::string extents = rank == 0 ? "1" : "";
    for (unsigned d = 0; d < rank; ++d)
      extents += (d == 0 ? "" : " x ") + std::to_string(extent[d]);
    return extents;
  }

  /// Whether `other` has as many cells, and with the same rank, the same extents.
  bool fits(const Shape& other) const {
    return rank == other.rank ? std::equal(extent, extent + rank, other.extent)
                              : size() == other.size();
  }
  void require_fit(const Shape& other, const Caller& caller, const char* noun) const {
    if (!fits(other)) refuse(caller.name(), other.text(), " values do not fit ", text(), " ", noun);
  }

  std::uint64_t size() const {
    std::uint64_t product = 1;
    for (unsigned d = 0; d < rank; ++d) product *= extent[d];
    return product;
  }
};

}  // namespace ReduceX::Impl
