// Calls each of ReduceX's algorithms, on terms whose ordinary sums depend on their order. The trace
// tool must find no difference between any numbers of threads.

#include <ReduceX.hpp>

using namespace ReduceX;
using Vector = Kokkos::View<double*>;
using Exact = ExactSum<double>;

constexpr int n = 60000, width = 100;

struct Terms {
  Vector x, y;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i); }
  KOKKOS_FUNCTION void operator()(int i, double& sum, bool final) const {
    if (final) y(i) = sum;
    sum += x(i);
  }
  KOKKOS_FUNCTION void operator()(int i, const Bins<Exact>& bins) const {
    bins.add(i % width, x(i));
  }
};

void call_all() {
  using Space = Kokkos::DefaultExecutionSpace;
  const Vector x("x", n), y("y", n), mesh("mesh", width);
  const Kokkos::View<int*> offsets("offsets", width + 1), columns("columns", n);
  const Terms terms{x, y};
  Kokkos::parallel_for(
      "fill", n, KOKKOS_LAMBDA(int i) {
        x(i) = (i % 7 + 0.1) / double(1ULL << i % 61) / double(1ULL << i % 59),
        columns(i) = i % width;
        if (i <= width) offsets(i) = i * (n / width);
      });
  const Kokkos::View<double*, Kokkos::HostSpace> totals("totals", 3);

  const Kokkos::View<Superaccumulator<double>> whole("whole");
  Kokkos::parallel_reduce("mass", n, terms, Exact(totals(0)));
  Kokkos::parallel_reduce("unrounded", n, terms, ExactSum<double, Space>(whole));
  Kokkos::parallel_scan("cdf", n, terms, Exact(totals(1)));
  totals(2) = Blas::dot(x, y);
  inclusive_sum(x, y);
  segmented_sum(offsets, x, mesh);
  BinnedReduction<Exact>("bins", width).reduce(Kokkos::RangePolicy<>(0, n), terms, mesh);
  spmv(2, offsets, columns, x, y, 1, mesh);

  const Kokkos::View<double**> matrix(x.data(), n / width, width);
  sum_axes(matrix, Axes<0>{}, mesh);
  sum_axes(matrix, Axes<0>{}, Kokkos::View<Superaccumulator<double>*>("profile", width));
  Blas::gemv("T", 1, matrix, Kokkos::subview(y, std::pair(0, n / width)), 1, mesh);

  const auto scatter = create_scatter_view(mesh);
  const auto ghosts = Kokkos::subview(columns, std::pair(0, 50));
  Kokkos::parallel_for("deposit", n, KOKKOS_LAMBDA(int i) { scatter.access()(i % width) += x(i); });
  Kokkos::View<std::uint64_t*> send("send", 9);
  scatter.pack(ghosts, send);
  const Kokkos::View<std::uint64_t*> received("received", send.size());
  const auto mirror = Kokkos::create_mirror(received);
  Kokkos::deep_copy(mirror, send), Kokkos::deep_copy(received, mirror);
  scatter.add_packed(ghosts, received);
  scatter.drain_into(mesh);
  std::printf("%a\n", static_cast<double>(fingerprint(mesh)));
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  call_all();
}
