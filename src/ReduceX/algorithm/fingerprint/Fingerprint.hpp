#pragma once

#include <ReduceX/algorithm/fingerprint/Axes.hpp>
#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>

namespace ReduceX {

namespace Impl::Fingerprint {

template <class T>
struct RowMajorTerms {
  const T* data;
  std::uint64_t first;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum) const {
    sum += ReduceX::fingerprint_term(first + static_cast<std::uint64_t>(i), data[i]);
  }
};

template <class T, class EachAxis>
struct BoxTerms;
template <class T, std::size_t... A>
struct BoxTerms<T, std::index_sequence<A...>> {
  template <std::size_t>
  using Index = std::uint32_t;

  const T* data;
  std::uint64_t seed;
  Axis axis[sizeof...(A)];

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index<A>... i, std::uint64_t& sum) const {
    sum += Fingerprint::term((seed + ... + (i * axis[A].seed_step)),
                             data[(... + (i * axis[A].stride))]);
  }
};

template <class Policy, class Terms>
std::uint64_t sum_terms(const char* label, const Policy& policy, const Terms& terms) {
  std::uint64_t sum = 0;
  const Kokkos::Sum<std::uint64_t, Kokkos::HostSpace> reducer(sum);
  Impl::reduce(label, policy, terms, reducer);
  return sum;
}

/// Kokkos's boxes have up to 6 dimensions, and a GPU walks them fastest with 32-bit indices. A box
/// that is beyond either is cut in two.
template <class Space, class T, std::size_t... A>
std::uint64_t sum_box(const char* label, const Space& space, const T* data, std::uint64_t seed,
                      Axes axes, std::index_sequence<A...> each) {
  constexpr int rank = sizeof...(A);
  for (int d = 0; d < axes.rank; ++d) {
    Axis& axis = axes.axis[d];
    const std::uint64_t extent = axis.extent, half = extent / 2;
    if (extent <= (d < rank ? std::uint64_t{1} << 30 : 1)) continue;
    axis.extent = half;
    const std::uint64_t lower = Fingerprint::sum_box(label, space, data, seed, axes, each);
    axis.extent = extent - half;
    return lower + Fingerprint::sum_box(label, space, data + half * axis.stride,
                                        seed + half * axis.seed_step, axes, each);
  }
  const BoxTerms<T, std::index_sequence<A...>> terms{data, seed, {axes.axis[A]...}};
  using Index = Kokkos::IndexType<std::uint32_t>;
  if constexpr (rank == 1) {
    const auto end = static_cast<std::uint32_t>(axes.axis[0].extent);
    return Fingerprint::sum_terms(label, Kokkos::RangePolicy<Space, Index>(space, 0, end), terms);
  } else {
    using Box =
        Kokkos::MDRangePolicy<Space, Index,
                              Kokkos::Rank<rank, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
    const typename Box::point_type lower{},
        upper{{static_cast<std::int64_t>(axes.axis[A].extent)...}};
    return Fingerprint::sum_terms(label, Box(space, lower, upper), terms);
  }
}

/// The sum of a View's terms, whose keys start at `first`.
template <class Space, class View>
std::uint64_t sum_view(const char* function, const Space& space, const View& view,
                       std::uint64_t first) {
  static_assert(Kokkos::is_execution_space<Space>::value && Kokkos::is_view<View>::value,
                "ReduceX::fingerprint takes ([instance,] view), where view is a Kokkos::View");
  static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                "ReduceX::fingerprint: the execution space cannot access the View");
  using T = typename View::non_const_value_type;
  require_kokkos(function);
  // A View of rank 0, or with fixed extents, has a size before it has memory.
  if (view.size() == 0) return 0;
  if (view.data() == nullptr) refuse(function, "the View is not allocated");

  const Axes axes = Axes::of(view);
  constexpr std::size_t rank = View::rank;
  if constexpr (rank > 1 || std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>) {
    if (!axes.is_row_major()) {
      return Fingerprint::sum_box(function, space, view.data(), seed_of(first), axes,
                                  std::make_index_sequence<std::clamp<std::size_t>(rank, 1, 6)>{});
    }
  }
  const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> all(
      space, 0, static_cast<std::int64_t>(view.size()));
  return Fingerprint::sum_terms(function, all, RowMajorTerms<T>{view.data(), first});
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
