#pragma once

// The exact sums that one thread of a group keeps for a Reduction.

#include <ReduceX/call/Reduction.hpp>

namespace ReduceX::Impl {

/// The stores of an exact part's sums. They are a variable apart from those, which stay in
/// registers.
template <class Part>
struct OwnStores {
  using Fixed = typename Part::Fixed;
  using Store =
      TermStore<Fixed, OwnForm::long_list / Part::capacity / (Fixed::of_products ? 2 : 1)>;
  Store store[Part::capacity];
};

template <class Part>
struct OwnSums {
  ThreadSum<typename Part::Fixed, typename OwnStores<Part>::Store*> sum[Part::capacity];
};

inline constexpr int most_unrolled = 6;

/// Calls `visit(c)` for each component. Few are unrolled, so that their sums stay in registers.
REDUCEX_IMPL_ANY_VISITOR
template <int Count, int MostUnrolled = most_unrolled, class Visit>
REDUCEX_IMPL_FORCEINLINE void for_components(const Visit& visit) {
  if constexpr (Count > MostUnrolled) {
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Count; ++c) visit(c);
  } else if constexpr (Count > 0) {
    Impl::for_components<Count - 1, MostUnrolled>(visit);
    visit(Count - 1);
  }
}

/// Calls `visit(At<i>{}, part, c, sum)` for each of the `sums`, which has an OwnSums for each part.
REDUCEX_IMPL_ANY_VISITOR
template <class Reduction, class Sums, class Visit>
REDUCEX_IMPL_FORCEINLINE void for_each_own(const Reduction& reduction, Sums& sums,
                                           const Visit& visit) {
  reduction.for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
    Impl::for_components<Plain<decltype(part)>::capacity>(
        [&](int c) REDUCEX_IMPL_INLINED { visit(i, part, c, sums[i].sum[c]); });
  });
}

/// Sums of zero, in these OwnStores.
template <class Reduction, class Stores>
REDUCEX_IMPL_FORCEINLINE auto own_sums(const Reduction& reduction, Stores& stores) {
  typename Reduction::template ForExactParts<OwnSums> sums;
  Impl::for_each_own(reduction, sums,
                     [&](auto i, const auto& /*part*/, int c, auto& sum)
                         REDUCEX_IMPL_INLINED { sum = Plain<decltype(sum)>(&stores[i].store[c]); });
  return sums;
}

}  // namespace ReduceX::Impl
