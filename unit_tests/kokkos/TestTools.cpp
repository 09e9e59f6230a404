#include <ReduceX/linalg/sparse/Spmv.hpp>

#include "support/Scatters.hpp"

namespace {

using namespace Testing;
namespace Hooks = Kokkos::Tools::Experimental;
using Exact = ReduceX::ExactSum<double>;

SPACE_SUITE(Tools);

std::string events;
std::uint32_t device_seen = 0;
const double* watched = nullptr;  ///< A result on the host.

template <char Kind>
void begin(const char* label, std::uint32_t device, std::uint64_t* /*id*/) {
  events += Kind + std::string(" ") + label + " {";
  device_seen = device;
}
void end(std::uint64_t /*id*/) {
  events += (watched != nullptr ? std::to_string(static_cast<long>(*watched)) : "") + "}";
}

/// The kernels that Kokkos Tools sees of `action`, each with what `result` holds at its end.
std::string events_of(const std::function<void()>& action, double* result = nullptr) {
  if (result != nullptr) *result = -1;
  events.clear();
  watched = result;
  const auto before = Hooks::get_callbacks();
  Hooks::set_begin_parallel_for_callback(begin<'F'>);
  Hooks::set_begin_parallel_reduce_callback(begin<'R'>);
  Hooks::set_begin_parallel_scan_callback(begin<'S'>);
  Hooks::set_end_parallel_for_callback(end);
  Hooks::set_end_parallel_reduce_callback(end);
  Hooks::set_end_parallel_scan_callback(end);
  action();
  Hooks::set_callbacks(before);
  // Kokkos 3 announces the end of any View as a kernel of its own.
  const std::string freed = "F Kokkos::View::destruction [] {}";
  for (std::size_t at = 0; (at = events.find(freed)) != std::string::npos;)
    events.erase(at, freed.size());
  return events;
}

struct Ones {
  template <class Index>
  KOKKOS_FUNCTION void operator()(const Index& /*i*/, double& sum) const {
    sum += 1;
  }
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum, bool /*final*/) const { sum += 1; }
  KOKKOS_FUNCTION void operator()(int /*i*/) const {}
};

SPACE_TEST(Tools, SeeOneKernelThatEndsWithItsResult) {
  const Space space;
  const Kokkos::RangePolicy<Space> policy(space, 0, 20000);
  const Kokkos::TeamPolicy<Space> teams(9, 1);
  double sum = 0;
  const Exact exact(sum);
  EXPECT_EQ(events_of([&] { Kokkos::parallel_reduce("mass", policy, Ones{}, exact); }, &sum),
            "R mass {20000}");
  EXPECT_EQ(device_seen, Hooks::device_id(space));
  EXPECT_EQ(events_of([&] { ReduceX::parallel_reduce("own", policy, Ones{}, sum); }, &sum),
            "R own {20000}");
  EXPECT_EQ(events_of([&] { Kokkos::parallel_reduce("teams", teams, Ones{}, exact); }, &sum),
            "R teams {9}");
  EXPECT_EQ(events_of([&] { ReduceX::parallel_reduce("teams", teams, Ones{}, sum); }, &sum),
            "R teams {9}");
  EXPECT_EQ(events_of([&] { Kokkos::parallel_scan("cdf", policy, Ones{}, exact); }, &sum),
            "S cdf {20000}");
  EXPECT_EQ(events_of([&] { Kokkos::parallel_for("loop", ReduceX::tune(policy), Ones{}); }),
            "F loop {}");
  EXPECT_EQ(events_of([&] { Kokkos::parallel_reduce(policy, Ones{}, exact); }),
            std::string("R ") + typeid(Ones).name() + " {}");
}

SPACE_TEST(Tools, SeeOneKernelOfEachCallOnViews) {
  using namespace ReduceX;
  constexpr int length = 20000;
  const Space space;
  const auto x = to_view<Space>(std::vector(5 * length, 1.0)),
             y = to_view<Space>(std::vector(5 * length, 0.0));
  EXPECT_EQ(events_of([&] { inclusive_sum(space, x, y); }), "S ReduceX::inclusive_sum {}");
  EXPECT_EQ(events_of([&] { fingerprint(space, x); }), "R ReduceX::fingerprint {}");

  using Columns = Kokkos::View<double**, Kokkos::LayoutLeft, typename Space::memory_space>;
  const Columns in(x.data(), length, 5), out(y.data(), length, 5);
  const Kokkos::View<double*, Kokkos::HostSpace> sums("sums", 5);
  EXPECT_EQ(events_of([&] { Blas::sum(space, sums, in); }, &sums(4)),
            "R ReduceX::Blas::sum {20000}");

  // Enough offsets for threads to check them, and a last segment that threads share.
  std::vector<int> borders(length + 1, 0);
  borders.back() = length;
  const auto offsets = to_view<Space>(borders), columns = to_view<Space>(std::vector(length, 0));
  const auto first = Kokkos::subview(y, std::pair(0, length));
  EXPECT_EQ(events_of([&] { segmented_sum(space, offsets, Ones{}, first); }),
            "R ReduceX::segmented_sum {}");
  const Impl::Sparse::Matrix<double> matrix{
      length, length, length, {offsets.data(), false}, {columns.data(), false}, x.data()};
  for (const char* mode : {"N", "T"}) {
    EXPECT_EQ(events_of([&] {
                Impl::Sparse::multiply(Impl::Sparse::spmv_name, space, mode, 1.0, matrix,
                                       Impl::Vectors::of(in), 0.0, Impl::Vectors::of(out));
              }),
              "F ReduceX::Sparse::spmv {}");
  }
}

struct ToBins {
  KOKKOS_FUNCTION void operator()(int i, const ReduceX::Bins<Exact>& sums,
                                  const ReduceX::Bins<Kokkos::Sum<double>>& counts) const {
    sums.add(i % 3, 1.0);
    counts.add(i % 3, 1.0);
  }
};

SPACE_TEST(Tools, SeeOneKernelOfEachCallOnCells) {
  const Array<Space, double> mesh("mesh", 3), counts("counts", 3);
  const auto cells = to_view<Space>(std::vector{0, 1});
  ScatterOn<Space> scatter("cells", 3, ReduceX::WideCells{1}), other(mesh);
  deposit<Space, double>(scatter, hidden_three, 0);  // It needs a longer packet.
  Array<Space, std::uint64_t> packet;
  const auto one = [](const char* name) {
    return std::string("F ReduceX::ExactScatter::") + name + " {}";
  };
  EXPECT_EQ(events_of([&] { scatter.pack(cells, packet); }), one("pack"));
  EXPECT_EQ(events_of([&] { scatter.add_packed(cells, packet); }), one("add_packed"));
  EXPECT_EQ(events_of([&] { other.merge(scatter); }), one("merge"));
  EXPECT_EQ(events_of([&] { scatter.round_into(mesh); }), one("round_into"));
  EXPECT_EQ(events_of([&] { scatter.drain_into(mesh); }), one("drain_into"));
  EXPECT_EQ(events_of([&] { other.resize(4); }), one("resize"));
  EXPECT_EQ(events_of([&] { other.reset(); }), one("reset"));

  const ReduceX::BinnedReduction<ReduceX::Reducers<Exact, Kokkos::Sum<double>>, Space> bins("bins",
                                                                                            3);
  EXPECT_EQ(events_of([&] { bins.reduce(range<Space>(9), ToBins{}, mesh, counts); }), "R bins {}");
}

}  // namespace
