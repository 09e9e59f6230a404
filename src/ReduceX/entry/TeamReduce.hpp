#pragma once

// `team.team_reduce(ExactSum)`, and the nested reductions that pass over Nested.hpp. Kokkos would
// copy whole accumulators through a buffer that holds only a few components, so this takes over
// where it joins a team's values.

#include <ReduceX/algorithm/nested/Members.hpp>
#include <ReduceX/kokkos/NestedRange.hpp>
#include <ReduceX/reducer/ExactSum.hpp>

#if KOKKOS_VERSION >= 40000

namespace ReduceX::Impl {

/// What Kokkos joins in place of a host thread's accumulator. It is made from that as a temporary,
/// which lives until the join ends. Copies in Kokkos's buffer are never constructed, only assigned.
template <class T>
class TeamShare {
 public:
  KOKKOS_FUNCTION TeamShare(Superaccumulator<T>& sum)  // NOLINT(*-explicit-*)
      : m_sum{&sum}, m_products{StandIn::products_of(sum)}, m_origin(this) {}
  TeamShare(const TeamShare&) = delete;
  ~TeamShare() = default;

  // NOLINTNEXTLINE(*-unconventional-assign-operator,*-self-assignment)
  KOKKOS_FUNCTION void operator=(const TeamShare& other) const { m_origin = other.m_origin; }

  KOKKOS_FUNCTION void join(const TeamShare& other) const {
    const TeamShare& to = *m_origin;
    const TeamShare& from = *other.m_origin;
    const auto add = [](auto& sum, const auto& more) { sum += more; };
    if (to.m_products.value != nullptr && from.m_products.value != nullptr) {
      to.m_products.join(from.m_products, add);
    } else {
      to.m_sum.join(from.m_sum, add);
    }
  }

 private:
  mutable JoinedInPlace<Superaccumulator<T>> m_sum;
  mutable JoinedInPlace<ProductAccumulator<T>> m_products;
  mutable const TeamShare* m_origin;
};

#ifdef REDUCEX_IMPL_HAS_GPU
/// Replaces a GPU thread's accumulator by the sum of its team's.
template <class Sum>
REDUCEX_IMPL_DEVICE void merge_team(Sum& sum) {
  REDUCEX_IMPL_NO_UNROLL
  for (int c = 0; c < component_count<Sum>; ++c) {
    Gpu::store_sum(Gpu::Team<Gpu::VendorDevice, false>{}, Sums::of(sum, c).in_place(),
                   Output<Kokkos::AnonymousSpace>{&sum, unrounded_form<FixedOf<Sum>>}, c);
  }
}
#endif

}  // namespace ReduceX::Impl

namespace Kokkos::Impl {

/// Only a host team's `team_reduce` and nested reductions ask for this.
template <class T, class Space>
struct FunctorAnalysis<FunctorPatternInterface::REDUCE, TeamPolicy<DefaultHostExecutionSpace>,
                       ReduceX::ExactSum<T, Space>, ReduceX::Superaccumulator<T>> {
  struct Reducer {
    using reducer = Reducer;
    using value_type = const ReduceX::Impl::TeamShare<T>;

    KOKKOS_FUNCTION explicit Reducer(const ReduceX::ExactSum<T, Space>& /*exact*/) {}
    KOKKOS_FUNCTION void init(ReduceX::Superaccumulator<T>* sum) const { *sum = {}; }
    KOKKOS_FUNCTION void final(ReduceX::Superaccumulator<T>* /*sum*/) const {}
    KOKKOS_FUNCTION void join(value_type* share, value_type* other) const { share->join(*other); }
  };
};

#ifdef REDUCEX_IMPL_HAS_GPU
#ifdef KOKKOS_ENABLE_CUDA
#define REDUCEX_IMPL_JOIN_TEAM cuda_intra_block_reduction
#else
#define REDUCEX_IMPL_JOIN_TEAM hip_intra_block_shuffle_reduction
#endif

/// A GPU team calls this unqualified, so it is found although it comes later.
template <class T, class Held,
          std::enable_if_t<ReduceX::Impl::is_exact_sum<typename Held::functor_type>, int> = 0>
REDUCEX_IMPL_DEVICE void REDUCEX_IMPL_JOIN_TEAM(ReduceX::Superaccumulator<T>& sum,
                                                const Held& /*reducer*/, int /*threads*/) {
  auto* const products = ReduceX::Impl::StandIn::products_of(sum);
  products == nullptr ? ReduceX::Impl::merge_team(sum) : ReduceX::Impl::merge_team(*products);
}

#undef REDUCEX_IMPL_JOIN_TEAM
#endif

}  // namespace Kokkos::Impl

#endif
