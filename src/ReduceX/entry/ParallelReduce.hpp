#pragma once

#include <ReduceX/algorithm/nested/NestedReduce.hpp>
#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>

namespace ReduceX {

namespace Impl {

template <class Class, class... Parameters>
auto last_parameter(void (Class::*call)(Parameters...) const) -> std::remove_reference_t<
    std::tuple_element_t<sizeof...(Parameters) - 1, std::tuple<Parameters...>>>;

/// What a functor with a `final` and no result reduces.
template <class F, class = void>
struct FunctorValue {
  using type = decltype(Impl::last_parameter(&F::operator()));
};
template <class F>
struct FunctorValue<F, std::void_t<typename F::value_type>> {
  using type = std::conditional_t<std::is_array_v<typename F::value_type>,
                                  std::decay_t<typename F::value_type>, typename F::value_type>;
};

class ParallelReduce {
  template <class First>
  static constexpr bool is_label = std::is_convertible_v<const First&, std::string_view>;

 public:
  template <class First, class... Rest, std::enable_if_t<!is_nested_range<First>, int> = 0>
  void operator()(const First& first, Rest&&... rest) const {
    require_kokkos(reduce_name);
    if constexpr (is_label<First>) {
      call(first, rest...);
    } else {
      call({}, first, rest...);
    }
  }

  template <class Range, class F, class... Results,
            std::enable_if_t<is_nested_range<Range>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const F& functor,
                                              Results&&... results) const {
    if constexpr (sizeof...(Results) > 1 || (Kokkos::is_reducer<Plain<Results>>::value && ...)) {
      Impl::reduce_nested(range, functor, std::index_sequence_for<Results...>{},
                          Impl::as_reducer(results)...);
    } else if constexpr (is_nested_box<Range> ||
                         ((sizeof(Results) >= host_team_buffer_bytes) && ...)) {
      Impl::reduce_nested(range, functor, std::index_sequence<0>{}, results...);
    } else {
      Kokkos::parallel_reduce(range, functor, results...);
    }
  }

 private:
  template <class Policy, class F, class... Results>
  static void call(std::string_view label, const Policy& policy, const F& functor,
                   Results&... results) {
    if constexpr (!Kokkos::is_execution_policy<Policy>::value) {
      static_assert(std::is_convertible_v<Policy, std::size_t>,
                    "ReduceX::parallel_reduce: after the label comes a count or a Kokkos policy");
      call(label, Impl::policy_of_count<F>(policy, reduce_name), functor, results...);
    } else if constexpr (sizeof...(Results) == 0) {
      const Kokkos::View<typename FunctorValue<F>::type, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>
          none;
      static_assert(MakerOf<F, Policy, decltype(none)>::Part::has_final,
                    "ReduceX::parallel_reduce: give a result, or a functor with a final function");
      Impl::reduce(label, policy, functor, none);
    } else if constexpr (sizeof...(Results) == 1) {
      Impl::reduce(label, policy, functor, results...);
    } else {
      [&](const auto&... reducers) {
        Impl::reduce(label, policy, functor, reducers...);
      }(Impl::as_reducer(results)...);
    }
  }
};

}  // namespace Impl

/// Takes what `Kokkos::parallel_reduce` takes, and runs it on ReduceX's engine.
/// It is an object so that argument-dependent lookup inside Kokkos cannot find it.
#ifdef __CUDA_ARCH__
__device__ constexpr Impl::ParallelReduce parallel_reduce{};
#else
inline constexpr Impl::ParallelReduce parallel_reduce{};
#endif

}  // namespace ReduceX
