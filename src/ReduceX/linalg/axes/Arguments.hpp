#pragma once

// Makes a problem of the arguments of sum_axes and reduce_axes, and checks them.

#include <ReduceX/algorithm/axes/Problem.hpp>
#include <ReduceX/call/Shape.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <array>

namespace ReduceX {

/// The axes that a reduction takes away. Its result has the others, in their order.
template <int... A>
struct Axes {};

namespace Impl::Along {

/// The axes of `Reduced`, among so many.
template <int Rank, class Reduced>
struct Split {
  static_assert(always_false<Reduced>,
                "ReduceX: name the reduced axes as in ReduceX::Axes<0, 2>{}");
  static constexpr bool is_valid = false;
};
template <int Rank, int... A>
struct Split<Rank, Axes<A...>> {
  static constexpr bool exist = ((A >= 0 && A < Rank) && ...);
  static_assert(
      exist, "ReduceX::Axes: an axis does not exist; they are numbered from 0 to the rank less 1");
  static constexpr unsigned mask = (0U | ... | (1U << (A & 7)));
  static constexpr bool differ = mask == (0U + ... + (1U << (A & 7)));
  static_assert(!exist || differ, "ReduceX::Axes: an axis is named twice");
  static constexpr bool is_valid = exist && differ;
  static constexpr int reduced = sizeof...(A), kept = Rank - reduced;
};

/// One axis of the input. A problem's boxes have them in the order of their strides.
struct Axis {
  std::uint64_t extent, stride;
  bool is_reduced;
  int in_result;       ///< Its number among the kept axes.
  std::int64_t lower;  ///< The index at which it begins.
};

/// Throws std::invalid_argument unless a result has room for the kept axes.
void check_result(const Caller& caller, const Axis* axes, int rank, const Shape& result,
                  const void* data);

/// Sets the problem's boxes and its run. `visit(axis, d)` learns each one's dimension in its box.
template <class Problem, std::size_t Rank, class Visit>
void set_boxes(Problem& problem, const std::array<Axis, Rank>& axes, const Visit& visit) {
  problem.kept = {{}, {1}, 1}, problem.reduced = {{}, {1}, 1}, problem.run = 1;
  int kept = 0, reduced = 0;
  const auto append = [](auto& box, int d, std::uint64_t extent) {
    box.length *= extent;
    box.extent[d] = static_cast<Plain<decltype(box.extent[0])>>(std::max<std::uint64_t>(extent, 1));
  };
  for (const Axis& axis : axes) {
    visit(axis, axis.is_reduced ? reduced : kept);
    if (!axis.is_reduced) problem.order[kept] = axis.in_result;
    if (axis.is_reduced && problem.kept.length == 1)
      problem.run *= std::max<std::uint64_t>(axis.extent, 1);
    axis.is_reduced ? append(problem.reduced, reduced++, axis.extent)
                    : append(problem.kept, kept++, axis.extent);
  }
}

/// `Part` is the one whose results these are, and `Kept` the number of kept axes.
template <class Space, class Part, int Kept, bool Merges, class Expected, std::size_t Rank,
          class View>
auto target_of(const Caller& caller, const std::array<Axis, Rank>& axes, const View& view) {
  static_assert(Kokkos::is_view<View>::value,
                "ReduceX: a result of a reduction along axes must be a Kokkos::View");
  static_assert(int{View::rank} == Kept,
                "ReduceX: the rank of a result must be the number of axes that are kept");
  using Element = typename View::value_type;
  using Memory = typename View::memory_space;
  auto target = Target<(Kept > 0 ? Kept : 1)>::template in<Space, Memory>(
      view.data(), sizeof(Element), Form::rounded);
  if constexpr (Part::exact && is_accumulator<Element>) {
    static_assert(std::is_same_v<Element, AccumulatorOf<Expected, typename Part::Fixed>>,
                  "ReduceX: " REDUCEX_IMPL_OTHER_ACCUMULATOR);
    target.form = unrounded_form<typename Part::Fixed>, note_unrounded(view.data());
  } else {
    static_assert(
        std::is_same_v<Element, Expected>,
        "ReduceX: a result of a reduction along axes must hold the reduced type, and not be const");
  }
  static_assert(
      Merges || Kokkos::SpaceAccessibility<Space, Memory>::accessible ||
          std::is_same_v<Memory, Kokkos::HostSpace>,
      "ReduceX: a result must be in HostSpace, or where the execution space can access it");
  const Shape shape = Shape::of(view);
  check_result(caller, axes.data(), int{Rank}, shape, view.data());
  int d = 0;
  for (const Axis& axis : axes) {
    if (axis.is_reduced) continue;
    target.stride[d] = static_cast<std::int64_t>(shape.stride[axis.in_result]);
    if (target.data != nullptr)
      target.data += axis.lower * target.stride[d] * std::int64_t{sizeof(Element)};
    ++d;
  }
  return target;
}

}  // namespace Impl::Along
}  // namespace ReduceX
