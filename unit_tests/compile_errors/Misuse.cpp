// Each line with an `error:` comment must fail to compile, with those words in the message.

#include <Kokkos_Core.hpp>
#include <Kokkos_Graph.hpp>

// This takes Kokkos's own nested reduction, which must not sum a double& inexactly.
template <class... Arguments>
void nested_from_earlier_template(const Arguments&... arguments) {
  Kokkos::parallel_reduce(arguments...);
}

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
struct TakesAnyCopy {
  template <class Sum>
  KOKKOS_FUNCTION void operator()(int /*i*/, Sum /*sum*/) const {}
};
#if defined(__SIZEOF_FLOAT128__) && !defined(__CUDACC__)
using Quadruple = __float128;
#else
using Quadruple = long double;
#endif
enum class Wide : long long { one = 1 };

template <class Team, std::size_t... I>
void reduce_many(const Team& team, std::index_sequence<I...> /*each*/) {
  using Most = Kokkos::Array<double, 256>;
  Most results[sizeof...(I)];
  ReduceX::parallel_reduce(
      Kokkos::TeamThreadRange(team, 9), [](int, auto&...) {},
      ReduceX::ExactSum<Most>(results[I])...);
}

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
  ReduceX::ExactSum<double>{&x};                         // error: for an array of results
  ReduceX::ExactSum<Padded>{padded};                     // error: does not fit its struct
  ReduceX::Superaccumulator<Counted>{};                  // error: every member of S must be
  narrow += x;                                           // error: converting it could round
  ReduceX::tune(all, 256);                               // error: a hint is an Occupancy
  ReduceX::tune(n, ReduceX::Fence::block);               // error: must be a Kokkos execution policy
  ReduceX::parallel_reduce(all, Takes<double&>{});       // error: a functor with a final function
  Kokkos::parallel_scan(ReduceX::tune(all), Scan{});     // error: do not steer parallel_scan
  Kokkos::parallel_scan(all, Scan{}, exact);             // error: parallel_scan: the functor has the wrong signature
  Kokkos::parallel_scan(all, [](int, double, bool) {}, exact);  // error: takes its sum by value
  ReduceX::inclusive_sum(counts, counts);                // error: must hold float, or both double
  ReduceX::segmented_sum(counts, Scan{}, Kokkos::View<double*>());  // error: the terms must be a View, or a const functor
  ReduceX::Blas::nrm2(counts);                           // error: must hold float, double
  node.then_parallel_reduce(ReduceX::tune(all), Takes<double&>{}, cell);  // error: hints do not work in a Kokkos Graph
  node.then_parallel_reduce(all, Takes<double&>{}, ReduceX::ExactSum<double, Kokkos::DefaultExecutionSpace>(cell));  // error: ExactSum does not work in a Kokkos Graph
  nested_from_earlier_template(Kokkos::ThreadVectorRange(team, 9), Takes<double&>{}, exact);  // error: (Takes|ResultReference|nested range)
  Kokkos::parallel_reduce(all, TakesAnyCopy{}, exact);   // error: takes a result by value
  ReduceX::parallel_reduce(Kokkos::TeamThreadRange(team, 9), [](int, auto sum) { sum += 1.0; }, exact);  // error: takes a result by value
  Kokkos::parallel_reduce(all, Takes<const ReduceX::Superaccumulator<double>&>{}, exact);  // error: takes a result by value
  ReduceX::Superaccumulator<double>{} += Quadruple{};    // error: converting it could round
  ReduceX::Superaccumulator<double>{} += Wide::one;      // error: converting it could round
  ReduceX::Superaccumulator<Kokkos::complex<float>>{} += Kokkos::complex<double>{};  // error: converting it could round
  ReduceX::Superaccumulator<float>{n};                   // error: converting it could round
  narrow -= ReduceX::Superaccumulator<double>{};         // error: holds another type or a wider range
  ReduceX::ExactScatter<double>{}.add(x, x);             // error: index must be an integer
  ReduceX::ExactScatter<double>{}.subview();             // error: has no subview
  ReduceX::ExactScatter<double>{}.access()(0) *= x;      // error: only sums; for products
  ReduceX::create_scatter_view<Padded>(Kokkos::View<double*>());  // error: only sums; for ScatterProd
  reduce_many(team, std::make_index_sequence<24>{});     // error: over 2 MiB of a thread
  ReduceX::sum_axes(Kokkos::View<double**>(), ReduceX::Axes<1, 1>{}, cell);  // error: an axis is named twice
  ReduceX::sum_axes(Kokkos::View<double**>(), ReduceX::Axes<0, 2>{}, cell);  // error: an axis does not exist
  ReduceX::sum_axes(Kokkos::View<double**>(), ReduceX::Axes<0>{}, cell);  // error: the rank of a result must be
  ReduceX::reduce_axes<Kokkos::Sum<int>>(all, ReduceX::Axes<0>{}, Takes<int&>{}, counts);  // error: must be an MDRangePolicy
  ReduceX::fingerprint_term(0, narrow);                  // error: equal accumulators can differ
  ReduceX::fingerprint_term(0, &x);                      // error: a plain struct of numbers
  ReduceX::fingerprint_term(0, padded);                  // error: this type has padding
  ReduceX::fingerprint(x);                               // error: where view is a Kokkos::View
}
// clang-format on
