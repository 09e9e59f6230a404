#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/Errors.hpp>
#include <ReduceX/Macros.hpp>
#include <algorithm>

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

  bool is_column_major() const { return rank > 1 && stride[0] < stride[rank - 1]; }

  /// The same extents with no gaps.
  Shape dense(bool column_major) const {
    Shape shape = *this;
    std::uint64_t step = 1;
    for (unsigned k = 0; k < rank; ++k) {
      const unsigned d = column_major ? k : rank - 1 - k;
      shape.stride[d] = step;
      step *= extent[d];
    }
    return shape;
  }

  /// Whether every flat number has the same offset in `other`, which fits this.
  bool has_offsets_of(const Shape& other) const {
    if (rank != other.rank) return is_flat() && other.is_flat();
    for (unsigned d = 0; d < rank; ++d) {
      if (extent[d] > 1 && stride[d] != other.stride[d]) return false;
    }
    return true;
  }
  bool is_flat() const { return has_offsets_of(dense(false)); }

  /// Where flat number `cell` is in the View's memory.
  KOKKOS_FUNCTION std::uint64_t offset(std::uint64_t cell) const {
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

  /// The reverse, for a dense shape.
  std::uint64_t flat_number(std::uint64_t offset) const {
    std::uint64_t cell = 0;
    for (unsigned d = 0; d < rank && size() != 0; ++d)
      cell = cell * extent[d] + offset / stride[d] % extent[d];
    return cell;
  }

  std::string text() const {
    std::string extents = rank == 0 ? "1" : "";
    for (unsigned d = 0; d < rank; ++d)
      extents += (d == 0 ? "" : " x ") + std::to_string(extent[d]);
    return extents;
  }

  /// Throws unless `other` has as many cells, and with the same rank, the same extents.
  /// `subject()` gives the Subject of the message.
  template <class MakeSubject>
  void require_fit(const Shape& other, const MakeSubject& subject) const {
    if (rank == other.rank ? std::equal(extent, extent + rank, other.extent)
                           : size() == other.size())
      return;
    refuse(subject().where,
           other.text() + " values do not fit " + text() + " " + subject().noun + "s");
  }

  std::uint64_t size() const {
    std::uint64_t product = 1;
    for (unsigned d = 0; d < rank; ++d) product *= extent[d];
    return product;
  }
};

}  // namespace ReduceX::Impl
