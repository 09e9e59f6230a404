// The indices, terms and instances that scatters and bins take, and what they say of the others.

#include <ReduceX/backend/gpu/Context.hpp>
#include <cmath>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(ScatterArguments);

enum Field { mass, energy };
enum class Side : char { left, right };
constexpr int second = 1;  // nvcc's device code cannot take the address of this.
struct Named {
  static const int zero = 0;  // Nor can anything of this, which is never defined.
};

SPACE_TEST(ScatterArguments, SmallIndicesOfAnyLosslessType) {
  const Array<Space, double> sums("sums", 3);
  const ExactScatter scatter(sums);
  const auto access = scatter.access();
  const auto last = access(2);
  Kokkos::parallel_for(
      range<Space>(100), KOKKOS_LAMBDA(int) {
        access(energy) += Side::right;
        access(second) += 0;
        scatter.add(Side::left, 1.F);
        scatter.add(Named::zero, scatter.cell(second) == 1);
        last -= energy;
      });
  Kokkos::parallel_for(range<Space>(1), KOKKOS_LAMBDA(int) { scatter.move_cell(mass, 1.0); });
  scatter.round_into(sums);
  EXPECT_EQ(to_vector(sums), (std::vector<double>{300, 0, -100}));
  Kokkos::parallel_for(range<Space>(1), KOKKOS_LAMBDA(int) { scatter.add_cell(0.5, scatter, 2); });
  EXPECT_TRUE(
      refuses<std::runtime_error>([&] { scatter.round_into(sums); }, {"index 0.5", "whole"}));
}

template <class Reducer, class Value>
struct AddOne {
  double bin;
  Value value;
  KOKKOS_FUNCTION void operator()(int i, const Bins<Reducer>& bins) const {
    bins.add(Side::left, static_cast<short>(i));
    bins.add(Named::zero, false);
    if (i == 7) bins.add(bin, value);
  }
};

template <class Space, class Reducer, class Value>
auto binned(double bin, Value value, int count = 3000) {
  const Array<Space, typename Bins<Reducer>::value_type> results("results", 2);
  BinnedReduction<Reducer, Space>("profile", 2)
      .reduce(count, AddOne<Reducer, Value>{bin, value}, results);
  return to_vector(results);
}

SPACE_TEST(ScatterArguments, SmallBinsRefuseOnlyTheValuesThatWouldGoWrong) {
  using Exact = ExactSum<double>;
  using Count = Kokkos::Sum<int>;
  EXPECT_EQ((binned<Space, Exact>(1.0, 0.5)), (std::vector<double>{4498500, 0.5}));
  EXPECT_EQ((binned<Space, Count>(1.0, 3.0)), (std::vector<int>{4498500, 3}));
  EXPECT_TRUE(std::isnan(binned<Space, Kokkos::Max<float>>(0.0, NAN)[0]));

  const auto fails = [](const std::function<void()>& call, const char* cause) {
    return refuses<std::runtime_error>(call, {"ReduceX::BinnedReduction \"profile\": ", cause});
  };
  EXPECT_TRUE(fails([] { binned<Space, Exact>(-0.5, 1.0); }, "index -0.5"));
  EXPECT_TRUE(fails([] { binned<Space, Exact>(NAN, 1.0); }, "nan"));
  EXPECT_TRUE(fails([] { binned<Space, Exact>(2.0, 1.0); }, "there are 2 bins"));
  EXPECT_TRUE(fails([] { binned<Space, Count>(1.0, 2.5); }, "value 2.5 for bin 1"));
  EXPECT_TRUE(fails([] { binned<Space, Count>(1.0, 1e10); }, "does not fit"));
  EXPECT_TRUE(refuses([] { binned<Space, Count>(1.0, 1.0, -1); }, {"BinnedReduction", "negative"}));
}

#ifdef REDUCEX_IMPL_HAS_GPU
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Space, class Scatter>
void add_ones(const Scatter& scatter) {
  Kokkos::parallel_for(range<Space>(9), KOKKOS_LAMBDA(int) { scatter.access()(0) += 1.0; });
}

template <class Own, class Other>
void check_confusions() {
  const Array<Own, double> sums("sums", 1);
  const ExactScatter scatter(sums), more(sums);
  const Array<Other, double> elsewhere("elsewhere", 1);
  EXPECT_TRUE(
      refuses([&] { scatter.round_into(Other(), elsewhere); }, {"round_into", "cannot access"}));
  EXPECT_TRUE(refuses([&] { scatter.merge(Other(), more); }, {"merge", "cannot access"}));
  EXPECT_TRUE(refuses([&] { scatter.check(Other()); }, {"check", "cannot access"}));
  add_ones<Other>(scatter);
  EXPECT_TRUE(
      refuses<std::runtime_error>([&] { scatter.round_into(sums); }, {"code that cannot access"}));
  scatter.reset(Other());
  add_ones<Other>(scatter);
  EXPECT_TRUE(refuses<std::runtime_error>([&] { scatter.reset(); }, {"code that cannot access"}));
  add_ones<Own>(scatter);
  scatter.round_into(sums);
  EXPECT_EQ(to_vector(sums)[0], 9);
}

TEST(HostAndDevice, AScatterOfTheOtherThrows) {
  check_confusions<Device, Host>();
  check_confusions<Host, Device>();
}

TEST(HostAndDevice, AHostVariableIsNoDeviceResult) {
  const auto x = to_view<Device>(std::vector<double>(9, 1));
  const auto reduce = [&](double& sum) {
    Kokkos::parallel_reduce(9, AddTerms<Device, double>{x}, ExactSum<double, Device>(sum));
  };
  double sum = 0;
  if (Impl::Gpu::vendor_context(Impl::Gpu::Vendor::device_of(Device())).runtime().can_write(&sum)) {
    reduce(sum);
    EXPECT_EQ(sum, 9);
  } else {
    EXPECT_TRUE(refuses([&] { reduce(sum); }, {"variable of the host"}));
  }
  const Cell<Device, double> on_device("sum");
  reduce(*on_device.data());
  EXPECT_EQ(value_of(on_device), 9);
}
#endif

}  // namespace
