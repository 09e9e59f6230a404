#pragma once

// Reductions over a nested range. Each thread sums its own terms first.

#include <ReduceX/algorithm/nested/OwnSums.hpp>
#include <ReduceX/call/MakePart.hpp>
#include <ReduceX/call/Reduction.hpp>
#include <ReduceX/kokkos/NestedBox.hpp>

namespace ReduceX::Impl {

/// A result's part. One that is no reducer has the functor's own hooks, or Kokkos's defaults.
template <class F, class Argument, class Result>
KOKKOS_FORCEINLINE_FUNCTION auto nested_part(Result& result) {
  using Type = std::remove_const_t<Result>;
  if constexpr (is_exact_sum<Type>) {
    using Output = decltype(result.impl_output());
    static_assert(!std::is_pointer_v<Argument>,
                  "ReduceX::parallel_reduce: a nested range takes no array of run-time length; use "
                  "ExactSum<Kokkos::Array<T, N>>");
    static_assert(!Output::merges,
                  "ReduceX::Mpi::ExactSum: a nested range cannot merge across ranks; use "
                  "ReduceX::ExactSum there");
    result.impl_output().template require<FixedOf<std::remove_pointer_t<Plain<Argument>>>>();
    return ExactPart<Plain<Argument>, Output>{result.impl_output()};
  } else if constexpr (Kokkos::is_reducer<Type>::value) {
    return OrdinaryPart<Type, Hooks<Type, typename Type::value_type>, Kokkos::AnonymousSpace>{
        result, &result.reference(), 1};
  } else {
    return OrdinaryPart<Nothing, Hooks<F, Type>, Kokkos::AnonymousSpace>{{}, &result, 1};
  }
}

template <class Part>
using OwnSumsOf = std::conditional_t<Part::exact, OwnSums<Part>, Nothing>;
template <class Part, bool = Part::exact>
struct WideSums {};
template <class Part>
struct WideSums<Part, true> {
  typename OwnSums<Part>::Wide wide;
};

template <class Range, class F, std::size_t... R, class... Parts>
KOKKOS_FORCEINLINE_FUNCTION void run_nested(const Range& range, const F& functor,
                                            std::index_sequence<R...> /*each*/,
                                            const Parts&... parts) {
  using All = Reduction<Parts...>;
  require_stack_room<Tuple<typename All::Kept, typename All::Totals>>();
  const All reduction(parts...);
  typename All::Values values;
  typename All::Terms terms;
  typename All::Kept kept;
  Tuple<OwnSumsOf<Parts>...> sums;
  Tuple<WideSums<Parts>...> rests;
  bool is_first = true, is_only = false;
  reduction.init(functor, values);

  Impl::for_own_points(range, [&](auto... indices) REDUCEX_IMPL_INLINED {
    REDUCEX_IMPL_MAY_NARROW
    functor(indices..., reduction.open(At<R>{}, values, kept, terms)...);
    REDUCEX_IMPL_END_NARROW
    reduction.close(values, kept, terms);
    is_only = is_first, is_first = false;
    reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
      for (int c = 0; c < part.components(); ++c)
        sums[i].add(rests[i].wide, c, part.bits(terms[i], c));
    });
    reduction.for_each_rest(
        kept, [&](auto i, const auto& /*part*/, int c, const auto& rest) REDUCEX_IMPL_INLINED {
          sums[i].add(rests[i].wide, c, rest);
          is_only = false;
        });
  });

  const auto flat = Impl::flattened(range);
  reduction.for_ordinary([&](auto i, const auto& part) {
    Impl::join_across(
        flat, values[i], [&](auto& value) { part.init(functor, value); },
        [&](auto& value, const auto& other) { part.join(functor, value, other); });
    part.final(functor, values[i]);
    part.store(values[i]);
  });
  reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
    sums[i].finish(flat, part, rests[i].wide, REDUCEX_IMPL_DEVICE_PASS && is_only, terms[i]);
  });
}

template <class Range, class F, std::size_t... R, class... Results>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<R...> each,
                                               Results&&... results) {
  using Call = Signature<F, decltype(Impl::indices_of(range)), std::index_sequence<R...>,
                         typename PartMaker<F, List<>, Plain<Results>>::Offered...>;
  if constexpr (Call::is_valid_call) {
    Impl::run_nested(
        range, functor, each,
        Impl::nested_part<F, typename Call::template Argument<
                                 R, typename PartMaker<F, List<>, Plain<Results>>::Offered>>(
            results)...);
  }
}

}  // namespace ReduceX::Impl
