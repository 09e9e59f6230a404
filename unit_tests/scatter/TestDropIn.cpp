// Code that was written for a ScatterView gives the same with an ExactScatter.

#include <Kokkos_ScatterView.hpp>

#include "support/Instances.hpp"
#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;
namespace Tags = Kokkos::Experimental;

SPACE_SUITE(DropIn);

template <class Space, class T>
void add_seven(const Space& space, const ScatterOn<Space, T>& scatter) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(space, 0, scatter.size()), KOKKOS_LAMBDA(int i) {
        auto access = scatter.access();
        auto atomic = scatter.template access<Tags::ScatterAtomic>();
        access(i)++, ++atomic(i), --access[i], access[i] += 8, access(i)--;
        atomic(i).update(-1);
      });
}

SPACE_TEST(DropIn, SmallCallsOfEveryForm) {
  const auto space = new_instance<Space>();
  const Kokkos::View<float*, Space> mesh("mesh", 3);
  ExactScatter<float, Space> scatter;
  EXPECT_FALSE(scatter.is_allocated());
  const ExactScatter<float, typename Space::device_type> ways[] = {
      ReduceX::create_scatter_view<Tags::ScatterSum, Tags::ScatterNonDuplicated,
                                   Tags::ScatterAtomic>(mesh),
      ReduceX::create_scatter_view(Tags::ScatterSum{}, mesh),
      ReduceX::create_scatter_view(Tags::ScatterSum{}, Tags::ScatterDuplicated{},
                                   Tags::ScatterNonAtomic{}, mesh),
      create_scatter_view<float, Space>("extents", 3),
      ExactScatter<float, Space>(space, mesh),
      ExactScatter<float, Space>(Kokkos::view_alloc(space, std::string("properties")), 3)};
  for (const auto& way : ways) {
    scatter = way;
    ASSERT_TRUE(scatter.is_allocated());
    add_seven<Space, float>(space, scatter);
    Tags::contribute(space, mesh, scatter);
    scatter.reset_except(space, mesh);
    add_seven<Space, float>(space, scatter);
    scatter.contribute_into(space, mesh);
    scatter.reset_except(mesh);
    Tags::contribute(mesh, scatter);
  }
  EXPECT_EQ(to_vector(mesh), std::vector<float>(3, 84));
}

SPACE_TEST(DropIn, SmallResizesAllocateOnlyForOtherExtents) {
  ScatterOn<Space> scatter, other;
  Kokkos::realloc(scatter, 3);
  Kokkos::resize(Kokkos::WithoutInitializing, other, 2, 5);
  EXPECT_EQ(drained<Space>(other), std::vector<double>(10));

  const ScatterOn<Space> copy = scatter;
  add_seven<Space, double>(Space(), copy);
  Kokkos::resize(scatter, 3);
  add_seven<Space, double>(Space(), copy);
  EXPECT_EQ(rounded<Space>(scatter), std::vector<double>(3, 14));
  Kokkos::realloc(Kokkos::view_alloc(Space(), Kokkos::WithoutInitializing), scatter, 3);
  add_seven<Space, double>(Space(), copy);
  Kokkos::resize(Kokkos::view_alloc(Space()), scatter, 4);
  add_seven<Space, double>(Space(), copy);
  EXPECT_EQ(rounded<Space>(scatter), (std::vector<double>{7, 7, 7, 0}));
}

}  // namespace
