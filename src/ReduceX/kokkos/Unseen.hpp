#pragma once

// Kokkos's kernels, without the events for Kokkos Tools. A call of ours may run several, and shows
// them as one through a ToolsScope.

#include <ReduceX/kokkos/Compatibility.hpp>
#include <string>

namespace ReduceX::Impl::Unseen {

/// As in Kokkos, the kernel's copies of Views count no references.
template <class Kernel, class... Arguments>
void execute(const Arguments&... arguments) {
#if KOKKOS_VERSION >= 40000
  Kokkos::Impl::construct_with_shared_allocation_tracking_disabled<Kernel>(arguments...).execute();
#else
  Kokkos::Impl::shared_allocation_tracking_disable();
  Kernel kernel(arguments...);
  Kokkos::Impl::shared_allocation_tracking_enable();
  kernel.execute();
#endif
}

template <class Policy, class F>
void loop(const Policy& policy, const F& functor) {
  Unseen::execute<Kokkos::Impl::ParallelFor<F, Policy>>(functor, policy);
}

/// Over the indices below `count`.
template <class Space, class F>
void loop(const Space& space, std::uint64_t count, const F& functor) {
  Unseen::loop(Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>(
                   space, 0, static_cast<std::int64_t>(count)),
               functor);
}

#if KOKKOS_VERSION >= 40000
/// A reducer as Kokkos's kernels hold it.
template <class Policy, class Reducer>
using Held =
    typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::REDUCE, Policy,
                                           Reducer, typename Reducer::value_type>::Reducer;
#endif

/// It waits if the reducer refers to a variable.
template <class Policy, class F, class Reducer>
void reduce(const Policy& policy, const F& functor, const Reducer& reducer) {
#if KOKKOS_VERSION >= 40000
  using Both = Kokkos::Impl::CombinedFunctorReducer<F, Held<Policy, Reducer>>;
  Unseen::execute<Kokkos::Impl::ParallelReduce<Both, Policy, typename Policy::execution_space>>(
      Both(functor, Held<Policy, Reducer>(reducer)), policy, reducer.view());
#else
  Unseen::execute<Kokkos::Impl::ParallelReduce<F, Policy, Reducer>>(functor, policy, reducer);
#endif
  if (reducer.references_scalar()) policy.space().fence();
}

template <class Policy, class F, class... Reducer>
void run(const Policy& policy, const F& functor, const Reducer&... reducer) {
  if constexpr (sizeof...(Reducer) == 0)
    Unseen::loop(policy, functor);
  else
    Unseen::reduce(policy, functor, reducer...);
}

template <class Policy, class F>
void scan(const Policy& policy, const F& functor) {
  Unseen::execute<Kokkos::Impl::ParallelScan<F, Policy>>(functor, policy);
}

template <class T>
struct Fill {
  T* values;
  T value;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values[i] = value; }
};

/// Sets every element of a contiguous View.
template <class Space, class View>
void fill(const Space& space, const View& view, const typename View::value_type& value = {}) {
  Unseen::loop(space, view.size(), Fill<typename View::value_type>{view.data(), value});
}

/// Stores one value, in the order of the work of `space`.
template <class Space, class T>
void put(const Space& space, T* place, const T& value) {
  Unseen::loop(space, 1, Fill<T>{place, value});
}

/// Waits for `space`, and returns a value that is in its memory.
template <class Space, class T>
T fetch(const Space& space, const T* place) {
  T copy{};
  if constexpr (!Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible) {
    Kokkos::deep_copy(space, Kokkos::View<T, Kokkos::HostSpace>(&copy),
                      Kokkos::View<const T, typename Space::memory_space>(place));
    place = &copy;
  }
  space.fence();
  return *place;
}

/// A View on the device of `space`, which zeros it. This does not wait.
template <class View, class Space, class... Extents>
View zeros(const Space& space, const std::string& label, Extents... extents) {
  const View view(Kokkos::view_alloc(space, label, Kokkos::WithoutInitializing), extents...);
  Unseen::fill(space, view);
  return view;
}

template <class To, class From>
struct Copy {
  To to;
  From from;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to(i) = from(i); }
};

/// Between Views of rank 1, of which `space` reaches the source. It waits. A target that `space`
/// cannot reach is contiguous.
template <class Space, class To, class From>
void copy(const Space& space, const To& to, const From& from) {
  if constexpr (reaches_all<Space, To>) {
    Unseen::loop(space, to.size(), Copy<To, From>{to, from});
  } else if constexpr (std::is_same_v<typename From::array_layout, Kokkos::LayoutStride>) {
    using Packed = Kokkos::View<typename From::non_const_value_type*, typename From::memory_space>;
    const auto packed = Unseen::zeros<Packed>(space, "ReduceX::copy", from.size());
    Unseen::copy(space, packed, from);
    Unseen::copy(space, to, packed);
  } else {
    Kokkos::deep_copy(space, to, from);
  }
  space.fence();
}

}  // namespace ReduceX::Impl::Unseen
