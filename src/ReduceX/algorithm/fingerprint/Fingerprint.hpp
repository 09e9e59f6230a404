#pragma once

#include <ReduceX/algorithm/fingerprint/Axes.hpp>
#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>

namespace ReduceX {

namespace Impl::Fingerprint {

/// A kernel's indices are below this, so that one 32-bit product divides them.
inline constexpr std::uint64_t most_in_a_kernel = std::uint64_t{1} << 31;

/// Gives the term of the i-th element in the order of memory. An element's seed and its offset are
/// linear in i and in how often i has run through each axis, so no remainder is needed.
template <class T, int Rank, bool IsDense>
struct Terms {
  struct Level {
    std::uint32_t factor, shift;  ///< These divide by the extent of the axis before.
    std::uint64_t seed_step, stride;
  };

  const T* data;
  std::uint64_t first_seed;
  Level levels[Rank];

  Terms(const T* first, std::uint64_t seed, const Axes& axes) : data(first), first_seed(seed) {
    Axis before;
    for (int d = 0; d < Rank; before = axes.axis[d++]) {
      std::uint32_t shift = 31;
      while (std::uint64_t{1} << (shift - 31) < before.extent) ++shift;
      levels[d] = {
          static_cast<std::uint32_t>(((std::uint64_t{1} << shift) - 1) / before.extent + 1), shift,
          axes.axis[d].seed_step - before.extent * before.seed_step,
          axes.axis[d].stride - before.extent * before.stride};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t i, std::uint64_t& sum) const {
    std::uint64_t seed = first_seed, offset = 0;
    std::uint32_t count = i;
    REDUCEX_IMPL_UNROLL
    for (int d = 0; d < Rank; ++d) {
      if (d != 0)
        count =
            static_cast<std::uint32_t>(std::uint64_t{count} * levels[d].factor >> levels[d].shift);
      seed += count * levels[d].seed_step;
      offset += count * levels[d].stride;
    }
    sum += Fingerprint::term(seed, data[IsDense ? i : offset]);
  }
};

/// More elements than `most` are cut in two along the slowest axis.
template <int Rank, bool IsDense, class Space, class T>
std::uint64_t sum_terms(const char* label, const Space& space, const T* data, std::uint64_t seed,
                        Axes axes, std::uint64_t most) {
  std::uint64_t sum = 0;
  if (axes.size() <= most) {
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>> all(
        space, 0, static_cast<std::uint32_t>(axes.size()));
    using Sum = Kokkos::Sum<std::uint64_t, Kokkos::HostSpace>;
    using Part = OrdinaryPart<Sum, Hooks<Sum, std::uint64_t>, Kokkos::HostSpace>;
    Impl::dispatch(label, all, Hints{}, Terms<T, Rank, IsDense>(data, seed, axes),
                   Reduction<Part>(Part{Sum(sum), &sum, 1}));
    return sum;
  }
  while (axes.axis[axes.rank - 1].extent == 1) --axes.rank;
  Axis& slowest = axes.axis[axes.rank - 1];
  for (const std::uint64_t half : {slowest.extent / 2, slowest.extent - slowest.extent / 2}) {
    slowest.extent = half;
    sum += Fingerprint::sum_terms<Rank, IsDense>(label, space, data, seed, axes, most);
    seed += half * slowest.seed_step;
    data += half * slowest.stride;
  }
  return sum;
}

/// The sum of a View's terms, whose keys start at `first`.
template <class Space, class View>
std::uint64_t sum_view(const char* function, const Space& space, const View& view,
                       std::uint64_t first, std::uint64_t most = most_in_a_kernel) {
  static_assert(Kokkos::is_execution_space<Space>::value && Kokkos::is_view<View>::value,
                "ReduceX::fingerprint takes ([instance,] view), where view is a Kokkos::View");
  static_assert(reaches_all<Space, View>,
                "ReduceX::fingerprint: the execution space cannot access the View");
  using T = typename View::non_const_value_type;
  require_kokkos(function);
  const ToolsScope tools(Seen::reduction, space, function);
  const Axes axes = Axes::of(Shape::of(view));
  if (axes.size() == 0) return 0;
  // A View of rank 0, or with fixed extents, has elements before it has memory.
  if (view.data() == nullptr) refuse(function, "the View is not allocated");

  const T* const data = view.data();
  const std::uint64_t seed = seed_of(first);
  constexpr int rank = View::rank;
  if constexpr (rank > 1 ||
                (rank == 1 && std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>)) {
    if (!axes.is_dense())
      return Fingerprint::sum_terms<rank, false>(function, space, data, seed, axes, most);
    if (axes.rank > 1)
      return Fingerprint::sum_terms<rank, true>(function, space, data, seed, axes, most);
  }
  return Fingerprint::sum_terms<1, true>(function, space, data, seed, axes, most);
}

/// Where a View is read when the caller names no instance.
template <class View>
auto default_space(const char* function) {
  static_assert(Kokkos::is_view<View>::value,
                "ReduceX::fingerprint takes ([instance,] view), where view is a Kokkos::View");
  require_kokkos(function);
  return typename View::execution_space();
}

}  // namespace Impl::Fingerprint

/// The wrapping sum of `fingerprint_term(k, element)`, where k is the element's row-major position.
/// It is the same for every layout and back end. It waits for the instance.
template <class ExecutionSpace, class View>
std::uint64_t fingerprint(const ExecutionSpace& space, const View& view) {
  return Impl::Fingerprint::sum_view("ReduceX::fingerprint", space, view, 0);
}

template <class View>
std::uint64_t fingerprint(const View& view) {
  return ReduceX::fingerprint(Impl::Fingerprint::default_space<View>("ReduceX::fingerprint"), view);
}

}  // namespace ReduceX
