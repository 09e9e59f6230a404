#pragma once

// The exact sums that one thread of a group keeps for a Reduction.

#include <ReduceX/call/Reduction.hpp>

namespace ReduceX::Impl {

/// A thread's sums of an exact part, and their stores, which are a variable apart.
template <class Part, bool = Part::exact>
struct OwnSums {
  using Stores = Nothing;
  static constexpr std::uint64_t room = ~std::uint64_t{0};
};
template <class Part>
struct OwnSums<Part, true> {
  using Fixed = typename Part::Fixed;
  using Store =
      TermStore<Fixed, OwnForm::long_list / Part::capacity / (Fixed::of_products ? 2 : 1)>;
  using Sum = ThreadSum<Fixed, Store*>;
  static constexpr std::uint64_t room = Store::capacity;
  struct Stores {
    Store store[Part::capacity];
  };
  Sum sum[Part::capacity];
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

template <class Part>
using OwnSumsOf = OwnSums<Part>;
template <class Part>
using OwnStoresOf = typename OwnSums<Part>::Stores;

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

/// Makes them zero, and gives them their stores.
template <class Reduction, class Sums, class Stores>
REDUCEX_IMPL_FORCEINLINE void start_own(const Reduction& reduction, Sums& sums, Stores& stores) {
  Impl::for_each_own(reduction, sums,
                     [&](auto i, const auto& /*part*/, int c, auto& sum)
                         REDUCEX_IMPL_INLINED { sum = Plain<decltype(sum)>(&stores[i].store[c]); });
}

}  // namespace ReduceX::Impl
