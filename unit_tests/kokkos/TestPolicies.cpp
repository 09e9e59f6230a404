// A policy that Kokkos takes is not refused.

#include "support/Instances.hpp"

namespace {

using namespace Testing;
using Exact = ReduceX::ExactSum<double>;

SPACE_SUITE(Policies);

struct IndexTerms : Indices {
  using Indices::operator();
  KOKKOS_FUNCTION void operator()(int i, double& sum, bool /*final*/) const { sum += i; }
};

template <class Policy>
void check_range(const Policy& policy) {
  double sum = 0, ordinary = 0, total = 0;
  Kokkos::parallel_reduce(policy, IndexTerms{}, Exact(sum));
  Kokkos::parallel_reduce(ReduceX::tune(policy), IndexTerms{}, ordinary);
  Kokkos::parallel_scan(policy, IndexTerms{}, Exact(total));
  EXPECT_EQ((std::vector{sum, ordinary, total}), std::vector(3, Indices::expected(3000)));
}

SPACE_TEST(Policies, AnyDesiredOccupancyIsAMereWish) {
  namespace Wish = Kokkos::Experimental;
  for (const int percent : {0, 1, 100})
    check_range(Wish::prefer(range<Space>(3000), Wish::DesiredOccupancy(percent)));
}

SPACE_TEST(Policies, LaunchBoundsMayBeBelowAWarpAndIndicesNarrow) {
  check_range(Kokkos::RangePolicy<Space, Kokkos::LaunchBounds<16>, Kokkos::IndexType<short>,
                                  Kokkos::Schedule<Kokkos::Dynamic>>(0, 3000));
}

}  // namespace
