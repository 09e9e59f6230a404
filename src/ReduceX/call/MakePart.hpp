#pragma once

// Turns each result argument of parallel_reduce into a part.

#include <ReduceX/Errors.hpp>
#include <ReduceX/call/ExactPart.hpp>
#include <ReduceX/call/OrdinaryPart.hpp>
#include <ReduceX/call/Signature.hpp>

namespace ReduceX::Impl {

/// Throws std::invalid_argument unless `count` is from 0 to `limit` and the result has room for it.
void check_array_result(long long count, std::size_t limit, std::size_t room, bool contiguous);
/// Throws std::invalid_argument if `result` is null.
void check_result_exists(const void* result);

inline constexpr std::size_t unlimited = ~std::size_t{0};

template <class Result>
using ReferencesScalarCall = decltype(std::declval<const Result&>().references_scalar());

/// Whether a reduction promises that this result is ready on return, as Kokkos decides it.
template <class Result>
bool is_awaited(const Result& result) {
  if constexpr (is_valid<ReferencesScalarCall, Result>) {
    return result.references_scalar();
  } else {
    return !Kokkos::is_view<Result>::value;
  }
}

/// One of several results, as a reducer: a variable or a View is summed.
template <class Result>
KOKKOS_FUNCTION decltype(auto) as_reducer(Result& result) {
  using Type = std::remove_const_t<Result>;
  if constexpr (Kokkos::is_reducer<Type>::value) {
    return static_cast<const Type&>(result);
  } else if constexpr (Kokkos::is_view<Type>::value) {
    return Kokkos::Sum<typename Type::value_type, typename Type::memory_space>(result);
  } else {
    return Kokkos::Sum<Type, Kokkos::HostSpace>(result);
  }
}

template <class F>
using DeclaredArray = std::enable_if_t<std::is_array_v<ValueTypeOf<F>>, ValueTypeOf<F>>;

/// A result given as a View, or as a reducer's View. `Reducer` is Nothing for the former.
template <class Part, class Reducer, class Owner, class View>
Part make_view_part(const Reducer& reducer, const Owner& owner, const View& view) {
  static_assert(unsigned{View::rank} == (Part::is_array ? 1 : 0),
                "ReduceX::parallel_reduce: a result View has rank 0, or rank 1 for a functor whose "
                "value_type is an array");
  std::size_t count = 1;
  if constexpr (Part::is_array) {
    check_array_result(static_cast<long long>(owner.value_count), unlimited,
                       view.data() != nullptr ? view.extent(0) : unlimited,
                       view.span_is_contiguous());
    count = static_cast<std::size_t>(owner.value_count);
  }
  if (!Part::has_final && count != 0) Impl::check_result_exists(view.data());
  return {reducer, view.data(), count};
}

/// `Tags` lists the policy's work tag, if it has one.
template <class F, class Tags, class Result, class = void>
struct PartMaker;

template <class Result>
inline constexpr bool is_plain_result =
    !Kokkos::is_view<Result>::value && !Kokkos::is_reducer<Result>::value;

/// A variable, a C array or a pointer.
template <class F, class... Tag, class Result>
struct PartMaker<F, List<Tag...>, Result, std::enable_if_t<is_plain_result<Result>>> {
  static constexpr bool is_array = std::is_array_v<Result> || std::is_pointer_v<Result>;
  using Element = std::remove_pointer_t<std::decay_t<Result>>;
  static_assert(!is_array || is_valid<ValueCountOf, F>,
                "ReduceX::parallel_reduce: an array result needs a functor with a value_count");
  using Part =
      OrdinaryPart<Nothing, Hooks<F, std::conditional_t<is_array, Element[], Element>, Tag...>,
                   Kokkos::HostSpace>;
  using Offered = Offer<typename Part::Argument>;

  template <class Argument, class Given>
  static Part make(const F& functor, Given& result) {
    static_assert(!std::is_const_v<Given> || std::is_pointer_v<Result>,
                  "ReduceX::parallel_reduce: the result must not be const");
    if constexpr (is_array) {
      const auto count = static_cast<long long>(functor.value_count);
      check_array_result(count, unlimited,
                         std::is_array_v<Result> ? std::extent_v<Result> : unlimited, true);
      if (count != 0) Impl::check_result_exists(result);
      return {{}, result, static_cast<std::size_t>(count)};
    } else {
      return {{}, &result, 1};
    }
  }
};

template <class F, class... Tag, class View>
struct PartMaker<F, List<Tag...>, View, std::enable_if_t<Kokkos::is_view<View>::value>> {
  using Value = ValidOr<typename View::non_const_value_type, DeclaredArray, F>;
  using Part = OrdinaryPart<Nothing, Hooks<F, Value, Tag...>, typename View::memory_space>;
  using Offered = Offer<typename Part::Argument>;

  template <class Argument>
  static Part make(const F& functor, const View& view) {
    return Impl::make_view_part<Part>(Nothing{}, functor, view);
  }
};

template <class F, class Tags, class Reducer>
struct PartMaker<F, Tags, Reducer,
                 std::enable_if_t<Kokkos::is_reducer<Reducer>::value && !is_exact_sum<Reducer>>> {
  using Part = OrdinaryPart<Reducer, Hooks<Reducer, typename Reducer::value_type>,
                            typename Reducer::result_view_type::memory_space>;
  using Offered = Offer<typename Part::Argument>;

  template <class Argument>
  static Part make(const F& /*functor*/, const Reducer& reducer) {
    return Impl::make_view_part<Part>(reducer, reducer, reducer.view());
  }
};

/// An ordinary reducer whose result goes to a host variable, and not to its own View.
template <class Reducer>
struct Redirected {
  const Reducer& original;
  typename Reducer::value_type& result;
};
template <class Reducer>
inline constexpr bool is_plain_result<Redirected<Reducer>> = false;

template <class F, class Tags, class Reducer>
struct PartMaker<F, Tags, Redirected<Reducer>> {
  using Part =
      OrdinaryPart<Reducer, Hooks<Reducer, typename Reducer::value_type>, Kokkos::HostSpace>;
  using Offered = Offer<typename Part::Argument>;

  template <class Argument>
  static Part make(const F& /*functor*/, const Redirected<Reducer>& redirected) {
    return {redirected.original, &redirected.result, 1};
  }
};

/// `ExactSum` or `Mpi::ExactSum`.
template <class F, class Tags, template <class, class> class Exact, class T, class Space>
struct PartMaker<F, Tags, Exact<T, Space>, std::enable_if_t<is_exact_sum<Exact<T, Space>>>> {
  using Offered =
      std::conditional_t<std::is_array_v<T>, Offer<std::decay_t<T>>, ExactOffer<std::decay_t<T>>>;

  template <class Argument>
  static auto make(const F& functor, const Exact<T, Space>& reducer) {
    ExactPart<std::remove_reference_t<Argument>, decltype(reducer.impl_output())> part{
        reducer.impl_output()};
    if constexpr (std::is_array_v<T>) {
      const auto view = reducer.view();
      const bool only_pointer = reducer.references_scalar() && view.data() == nullptr;
      long long count = only_pointer ? -1 : static_cast<long long>(view.extent(0));
      if constexpr (is_valid<ValueCountOf, F>) count = static_cast<long long>(functor.value_count);
      check_array_result(count, max_components, only_pointer ? unlimited : view.extent(0), true);
      part.count = static_cast<int>(count);
    }
    if (part.count != 0) Impl::check_result_exists(part.output.data());
    if (!part.output.template takes<typename decltype(part)::Fixed>())
      refuse(reduce_name, REDUCEX_IMPL_OTHER_ACCUMULATOR);
    return part;
  }
};

}  // namespace ReduceX::Impl
