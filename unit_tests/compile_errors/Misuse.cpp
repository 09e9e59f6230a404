// Each line with an `error:` comment must fail to compile, with those words in the message.

#include <Kokkos_Graph.hpp>
#include <ReduceX.hpp>

struct Padded {
  double a;
  float b;
};
template <>
struct ReduceX::Components<Padded> {
  using scalar = float;
  static constexpr int count = 3;
};

struct Counted {
  double sum;
  long count;
};
template <>
struct ReduceX::Components<Counted> : ReduceX::Components<Kokkos::complex<double>> {};

template <class Sum>
struct Takes {
  KOKKOS_FUNCTION void operator()(int /*i*/, Sum /*sum*/) const {}
};
struct Scan {
  KOKKOS_FUNCTION void operator()(int /*i*/, int& /*sum*/, bool /*last*/) const {}
};

// clang-format off
void misuse(double x, int n, Padded padded, ReduceX::Superaccumulator<float> narrow,
            const Kokkos::TeamPolicy<Kokkos::DefaultHostExecutionSpace>::member_type& team,
            const Kokkos::Experimental::GraphNodeRef<Kokkos::DefaultExecutionSpace>& node,
            const Kokkos::View<double>& cell, const Kokkos::View<int*>& counts) {
  const ReduceX::ExactSum<double> exact(x);
  const Kokkos::RangePolicy<> all(0, 9);
  Kokkos::parallel_reduce(all, Takes<float&>{}, exact);  // error: the functor has the wrong signature
  Kokkos::parallel_reduce(all, Takes<double>{}, exact);  // error: takes a result by value
  ReduceX::ExactSum<int>{n};                             // error: an exact sum takes float, double
  ReduceX::ExactSum<Padded>{padded};                     // error: does not fit its struct
  ReduceX::Superaccumulator<Counted>{};                  // error: every member of S must be
  narrow += x;                                           // error: converting it could round
  ReduceX::tune(all, 256);                               // error: a hint is an Occupancy
  ReduceX::tune(n, ReduceX::Fence::block);               // error: must be a Kokkos execution policy
  ReduceX::parallel_reduce(all, Takes<double&>{});       // error: a functor with a final function
  Kokkos::parallel_scan(ReduceX::tune(all), Scan{});     // error: do not steer parallel_scan
  ReduceX::Blas::nrm2(counts);                           // error: must hold float, double
  node.then_parallel_reduce(ReduceX::tune(all), Takes<double&>{}, cell);  // error: hints do not work in a Kokkos Graph
  node.then_parallel_reduce(all, Takes<double&>{}, ReduceX::ExactSum<double, Kokkos::DefaultExecutionSpace>(cell));  // error: ExactSum does not work in a Kokkos Graph
  // A const reducer takes Kokkos's own nested reduction, which must not sum a double& inexactly.
  Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, 9), Takes<double&>{}, exact);  // error: (Takes|ResultReference|nested range)
}
// clang-format on
