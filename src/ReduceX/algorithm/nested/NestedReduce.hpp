#pragma once

// Reductions over a nested range. Each thread sums its own terms first.

#include <ReduceX/algorithm/nested/Members.hpp>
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

template <class Range, class F, class... Parts>
KOKKOS_FORCEINLINE_FUNCTION void run_nested(const Range& range, const F& functor,
                                            const Parts&... parts) {
  using All = Reduction<Parts...>;
  require_stack_room<Tuple<typename All::Kept, typename All::Totals>>();
  const All reduction(parts...);
  typename All::Values values;

  typename All::Kept kept;
  typename All::template ForExactParts<OwnStores> stores;
  auto sums = Impl::own_sums(reduction, stores);
  reduction.init(functor, values);

  const auto call = [&](typename All::Terms& terms, auto... indices) REDUCEX_IMPL_INLINED {
    reduction.call(functor, values, kept, terms, indices...);
  };
  const auto flat = Impl::flattened(range);
  constexpr bool is_simple = std::is_empty_v<typename All::Kept>;
  const auto length = static_cast<std::uint64_t>(flat.end) - static_cast<std::uint64_t>(flat.start);
  const auto add_all = [&](auto has_room) REDUCEX_IMPL_INLINED {
    constexpr unsigned batch = is_simple && All::max_term_bytes <= sizeof(double) ? 4 : 1;
    const auto add = [&](const auto& terms) REDUCEX_IMPL_INLINED {
      Impl::for_each_own(reduction, sums,
                         [&](auto i, auto& part, int c, auto& sum) REDUCEX_IMPL_INLINED {
                           const auto term = part.bits(terms[i], c);
                           decltype(has_room)::value ? sum.list(term) : sum.add_term(term);
                           if constexpr (Plain<decltype(part)>::accumulates) {
                             if (!Sums::of(kept[i], c).is_empty()) sum.add(Sums::of(kept[i], c));
                           }
                         });
    };
    Impl::for_own_terms<typename All::Terms, batch>(range, call, add);
  };
  // With no check for a full list, a host's loop can be vectorised.
  using MayList = std::bool_constant<is_simple && is_host_range<Plain<decltype(flat)>>>;
  bool fits = MayList::value;
  reduction.for_exact(
      [&](auto i, const auto& /*part*/) { fits &= length <= stores[i].store->capacity; });
  fits ? add_all(MayList{}) : add_all(std::false_type{});

  reduction.for_exact([](auto /*i*/, const auto& part) {
    constexpr int count = Plain<decltype(part)>::capacity;
    if constexpr (count > most_unrolled) part.output.template claim<count>();
  });
  reduction.for_ordinary([&](auto i, const auto& part) {
    Impl::join_across(
        flat, values[i], [&](auto& value) { part.init(functor, value); },
        [&](auto& value, const auto& other) { part.join(functor, value, other); });
    part.final(functor, values[i]);
    part.store(values[i]);
  });
  Impl::for_each_own(reduction, sums,
                     [&](auto /*i*/, const auto& part, int c, const auto& sum)
                         REDUCEX_IMPL_INLINED { Impl::store_across(flat, sum, part.output, c); });
}

template <class F, class Result>
using OfferOf = typename PartMaker<F, List<>, Plain<Result>>::Offered;

template <class Range, class F, std::size_t... R, class... Results>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<R...> /*each*/,
                                               Results&&... results) {
  using Call = Signature<F, decltype(Impl::indices_of(range)), std::index_sequence<R...>,
                         OfferOf<F, Results>...>;
  if constexpr (Call::is_valid_call) {
    Impl::run_nested(
        range, functor,
        Impl::nested_part<F, typename Call::template Argument<R, OfferOf<F, Results>>>(results)...);
  }
}

}  // namespace ReduceX::Impl
