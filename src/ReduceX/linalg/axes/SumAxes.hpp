#pragma once

#include <ReduceX/algorithm/axes/Dispatch.hpp>
#include <ReduceX/call/ExactPart.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <ReduceX/linalg/axes/Arguments.hpp>

namespace ReduceX {
namespace Impl::Along {

/// The indexer of a View, which gives an element's offset.
template <int Kept, int Reduced>
struct Strides {
  std::uint64_t kept[Kept], reduced[Reduced];

  template <class Point, class Away>
  REDUCEX_IMPL_FORCEINLINE Tuple<std::uint64_t> operator()(const Point& point,
                                                           const Away& along) const {
    std::uint64_t offset = 0;
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < Kept; ++d) offset += point.offset[d] * kept[d];
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < Reduced; ++d) offset += along.offset[d] * reduced[d];
    return {{offset}};
  }
};

template <class T>
struct ReadElement {
  const T* data;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint64_t offset, T& term) const {
    term = data[offset];
  }
};

template <class Ranks, class Space, class In, class Reduced, class Out>
void sum_view(const char* function, const Ranks& ranks, const Space& space, const In& in,
              Reduced /*axes*/, const Out& out) {
  static_assert(Kokkos::is_execution_space<Space>::value && Kokkos::is_view<In>::value,
                "ReduceX::sum_axes takes ([instance,] in, axes, out), where in is a Kokkos::View");
  static_assert(reaches_all<Space, In>,
                "ReduceX::sum_axes: the execution space cannot access the input");
  using Which = Split<int{In::rank}, Reduced>;
  if constexpr (Which::is_valid) {
    using T = typename In::non_const_value_type;
    using Part = ExactPart<T, Output<void>>;
    using Kept = Box<std::uint64_t, Which::kept>;
    // A walk through several axes carries, which takes a GPU twice as long in 64 bits.
    using Away =
        Box<std::conditional_t<(Which::reduced > 1), std::uint32_t, std::uint64_t>, Which::reduced>;
    const Caller caller{function, function};
    const Shape shape = Shape::of(in);
    std::array<Axis, In::rank> axes{};
    int number = 0, kept = 0;
    for (Axis& axis : axes) {
      const bool is_reduced = (Which::mask >> number & 1) != 0;
      if (is_reduced && shape.extent[number] > ~typename Away::Offset{0})
        refuse(function, "where several axes are reduced, each may have up to 2^32 - 1 elements");
      axis = {shape.extent[number], shape.stride[number], is_reduced, is_reduced ? 0 : kept++, 0},
      ++number;
    }
    std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
      return std::pair(a.extent == 1, a.stride) < std::pair(b.extent == 1, b.stride);
    });

    Problem<Kept, Away, Strides<Kept::rank, Away::rank>, 1> problem{};
    Along::set_boxes(problem, axes, [&](const Axis& axis, int d) {
      (axis.is_reduced ? problem.indexer.reduced[d] : problem.indexer.kept[d]) = axis.stride;
    });
    problem.targets[0] =
        Along::target_of<Space, Part, Which::kept, !std::is_same_v<Ranks, Alone>, T>({function},
                                                                                     axes, out);
    if (in.data() == nullptr && shape.size() != 0)
      refuse(function, "the input is a View that is not allocated");
    if (overlap({in.data(), sizeof(T), shape},
                {out.data(), sizeof(typename Out::value_type), Shape::of(out)}))
      refuse(function, "the result overlaps the input");
    const ToolsScope tools(Seen::reduction, space, function);
    Along::reduce<Kokkos::LaunchBounds<>>({caller, Hints{}, std::max(1, int{In::rank})}, space,
                                          problem, ReadElement<T>{in.data()},
                                          Reduction<Part>(Part{}), ranks);
  }
}

}  // namespace Impl::Along

/// Each element of `out` becomes the correctly rounded sum of `in` along the `axes`, or the
/// unrounded one if it is an accumulator. On a GPU that can reach `out`, this does not block.
/// Throws std::invalid_argument if `out` is too short or overlaps `in`.
template <class Space, class In, class Reduced, class Out>
void sum_axes(const Space& space, const In& in, Reduced axes, const Out& out) {
  Impl::require_kokkos("ReduceX::sum_axes");
  Impl::Along::sum_view("ReduceX::sum_axes", Impl::Alone{}, space, in, axes, out);
}

/// The same on the input's execution space.
template <class In, class Reduced, class Out>
void sum_axes(const In& in, Reduced axes, const Out& out) {
  Impl::require_kokkos("ReduceX::sum_axes");
  ReduceX::sum_axes(typename In::execution_space(), in, axes, out);
}

}  // namespace ReduceX
