#pragma once

#include <ReduceX/algorithm/fingerprint/Term.hpp>
#include <ReduceX/call/Shape.hpp>

namespace ReduceX::Impl::Fingerprint {

/// One dimension of a View.
struct Axis {
  std::uint64_t extent = 1;
  std::uint64_t stride = 0;     ///< In elements.
  std::uint64_t seed_step = 0;  ///< What a step along it adds to the seed of the position.
};

/// A View's dimensions in the order of its memory, the fastest first, so that a walk reads
/// neighbours together whatever the layout. Neighbours that act as one dimension are made one.
struct Axes {
  static constexpr unsigned max_rank = Shape::max_rank;
  Axis axis[max_rank];
  int rank = 0;

  static Axes of(const Shape& shape) {
    Axis all[max_rank];
    std::uint64_t seed_step = key_factor;
    for (unsigned d = shape.rank; d-- > 0; seed_step *= shape.extent[d])
      all[d] = {shape.extent[d], shape.stride[d], seed_step};
    std::sort(all, all + max_rank,
              [](const Axis& a, const Axis& b) { return a.stride < b.stride; });
    Axes axes;
    for (const Axis& next : all) axes.append(next);
    return axes;
  }

  std::uint64_t size() const {
    std::uint64_t product = 1;
    for (const Axis& each : axis) product *= each.extent;
    return product;
  }

  /// Whether the elements lie side by side.
  bool is_dense() const {
    std::uint64_t stride = 1;
    for (int d = 0; d < rank; stride *= axis[d++].extent) {
      if (axis[d].stride != stride) return false;
    }
    return true;
  }

 private:
  void append(const Axis& next) {
    if (next.extent == 1) return;
    Axis& last = axis[std::max(rank - 1, 0)];
    if (rank != 0 && next.stride == last.extent * last.stride &&
        next.seed_step == last.extent * last.seed_step) {
      last.extent *= next.extent;
    } else {
      axis[rank++] = next;
    }
  }
};

}  // namespace ReduceX::Impl::Fingerprint
