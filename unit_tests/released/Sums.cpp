// ExactSum and parallel_reduce, with every type, result and range.

#include <ReduceX.hpp>
#include <type_traits>

#include "Check.hpp"

#if REDUCEX_VERSION < 100 || REDUCEX_VERSION != REDUCEX_VERSION_MAJOR * 10000 +   \
                                                    REDUCEX_VERSION_MINOR * 100 + \
                                                    REDUCEX_VERSION_PATCH
#error "The version macros do not work."
#endif

struct Totals {
  double mass = 0, count = 0;
};
template <>
struct ReduceX::Components<Totals> {
  using scalar = double;
  static constexpr int count = 2;
};

namespace Released {

using ReduceX::ExactSum;
using Exact = ExactSum<double>;
using Sum = ReduceX::Superaccumulator<double>;
using Products = ReduceX::ProductAccumulator<double>;
using Complex = Kokkos::complex<double>;
using Team = Kokkos::TeamPolicy<Space>::member_type;

static_assert(std::is_same_v<Exact, ExactSum<double, Kokkos::HostSpace>>);
static_assert(std::is_same_v<Exact::reducer, Exact> && std::is_same_v<Exact::value_type, Sum>);
static_assert(Kokkos::is_view<Exact::result_view_type>::value);

template <class Value>
struct Add {
  KOKKOS_FUNCTION void operator()(int i, Value& sum) const { sum += term(i); }
};

struct AddToEach {
  using value_type = double[];
  unsigned value_count = 2;
  KOKKOS_FUNCTION void operator()(int i, double* sums) const {
    sums[0] += term(i);
    sums[1] -= term(i);
  }
};

void results() {
  double sum = 0;
  Kokkos::parallel_reduce("labelled", term_count, Add<double>{}, Exact(sum));
  CHECK(sum == term_sum);

  const Kokkos::View<double, Memory> cell("cell");
  Kokkos::parallel_reduce(Range(0, term_count), Add<double>{}, ExactSum<double, Memory>(cell));
  CHECK(holds(cell, {term_sum}));

  Sum unrounded;
  unrounded += 7;
  ReduceX::parallel_reduce(Range(0, term_count), Add<Sum>{}, Exact(unrounded));
  CHECK(unrounded.round() == term_sum);
  const Kokkos::View<Sum, Kokkos::HostSpace> unrounded_cell("unrounded");
  ReduceX::parallel_reduce("labelled", term_count, Add<Sum>{}, Exact(unrounded_cell));
  CHECK(unrounded_cell() == unrounded);

  const auto multiply = KOKKOS_LAMBDA(int i, Products& all) { all.add_product(term(i), 0.5); };
  Products products;
  ReduceX::parallel_reduce(term_count, multiply, Exact(products));
  CHECK(products.round() == term_sum / 2);
  const Kokkos::View<Products, Kokkos::HostSpace> products_cell("products");
  ReduceX::parallel_reduce(term_count, multiply, Exact(products_cell));
  CHECK(products_cell() == products);
  CHECK(throws<std::invalid_argument>(
      [&] { ReduceX::parallel_reduce(term_count, multiply, Exact(unrounded)); }));
}

void reducer_members() {
  double result = 0;
  const Exact reducer(result);
  Exact::value_type value, other;
  value += 5;
  reducer.init(value);
  reducer.join(value, 0x1p60);
  reducer.join(value, 1.0);
  other -= 0x1p60;
  reducer.join(value, other);
  reducer.reference() = value;
  CHECK(result == 1 && reducer.references_scalar() && reducer.view().data() == &result);
}

void types() {
  float narrow = 0;
  Complex number;
  Kokkos::Array<double, 2> pair{};
  Totals totals;
  int calls = 0;
  Kokkos::parallel_reduce(
      Range(0, term_count),
      KOKKOS_LAMBDA(int i, float& f, Complex& z, Kokkos::Array<double, 2>& a, Totals& t, int& n) {
        f += static_cast<float>(term(i));
        z += Complex(term(i), -term(i));
        a[1] += term(i);
        t.mass += term(i);
        t.count += 1;
        ++n;
      },
      ExactSum<float>(narrow), ExactSum<Complex>(number), ExactSum<Kokkos::Array<double, 2>>(pair),
      ExactSum<Totals>(totals), calls);
  CHECK(narrow == term_sum && number == Complex(term_sum, -term_sum));
  CHECK(pair[0] == 0 && pair[1] == term_sum);
  CHECK(totals.mass == term_sum && totals.count == term_count && calls == term_count);
}

void arrays() {
  const std::vector<double> expected{term_sum, -term_sum};
  std::vector<double> sums(2), counted(2);
  Kokkos::parallel_reduce(Range(0, term_count), AddToEach{}, ExactSum<double[]>(sums.data()));
  Kokkos::parallel_reduce(Range(0, term_count), AddToEach{}, ExactSum<double[]>(counted.data(), 2));
  const Kokkos::View<double*, Kokkos::HostSpace> view("sums", 2);
  Kokkos::parallel_reduce(Range(0, term_count), AddToEach{}, ExactSum<double[]>(view));
  CHECK(sums == expected && counted == expected && holds(view, expected));
}

void policies() {
  double sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>({0, 0}, {10, term_count / 10}),
      KOKKOS_LAMBDA(int i, int j, double& part) { part += term(10 * j + i); }, Exact(sum));
  CHECK(sum == term_sum);

  int highest = 0;
  ReduceX::parallel_reduce(
      term_count, KOKKOS_LAMBDA(int i, int& most) { most = i > most ? i : most; },
      Kokkos::Max<int>(highest));
  CHECK(highest == term_count - 1);
}

/// Each team sums the terms in four ways.
struct Nested {
  KOKKOS_FUNCTION void operator()(const Team& team, Sum& all) const {
    double of_threads = 0, of_lanes = 0;
    Sum of_both, own;
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, int{term_count}), Add<double>{},
                            Exact(of_threads));
    ReduceX::parallel_reduce(Kokkos::ThreadVectorRange(team, int{term_count}), Add<double>{},
                             Exact(of_lanes));
    Kokkos::parallel_reduce(Kokkos::TeamVectorRange(team, int{term_count}), Add<Sum>{},
                            Exact(of_both));
    for (int i = team.team_rank(); i < term_count; i += team.team_size()) own += term(i);
    team.team_reduce(Exact(own));
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      all += of_threads;
      all += of_lanes;
      all += of_both;
      all += own;
    });
  }
};

void teams() {
  const bool on_gpu = ReduceX::SpaceTraits<Space>::is_gpu;
  double sum = 0;
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(3, on_gpu ? 8 : 1, 4), Nested{}, Exact(sum));
  CHECK(sum == 3 * 4 * term_sum);
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  results();
  reducer_members();
  types();
  arrays();
  policies();
  teams();
  return failures == 0 ? 0 : 1;
}
