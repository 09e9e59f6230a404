#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/Errors.hpp>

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
    for (unsigned d = 0; d < shape.rank; ++d) {
      shape.extent[d] = view.extent(d);
      shape.stride[d] = strides[d];
    }
    return shape;
  }

  /// Where flat number `cell` is in the View's memory.
  KOKKOS_FUNCTION std::uint64_t offset(std::uint64_t cell) const {
    std::uint64_t sum = 0;
    for (unsigned d = rank; d > 1; --d) {
      sum += cell % extent[d - 1] * stride[d - 1];
      cell /= extent[d - 1];
    }
    return sum + cell * stride[0];
  }

  std::string text() const {
    std::string extents = rank == 0 ? "1" : "";
    for (unsigned d = 0; d < rank; ++d)
      extents += (d == 0 ? "" : " x ") + std::to_string(extent[d]);
    return extents;
  }

  /// Throws unless `other` has as many cells, and with the same rank, the same extents.
  void require_fit(const Shape& other, const std::string& where, const char* noun = "cell") const {
    if (rank == other.rank ? text() != other.text() : size() != other.size())
      refuse(where, other.text() + " values do not fit " + text() + " " + noun + "s");
  }

  std::uint64_t size() const {
    std::uint64_t product = 1;
    for (unsigned d = 0; d < rank; ++d) product *= extent[d];
    return product;
  }
};

}  // namespace ReduceX::Impl
