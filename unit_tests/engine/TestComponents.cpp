#include "support/Spaces.hpp"

namespace {

/// With its own constructors and operators, as simulation codes write them.
struct Virial {
  double energy, xx, yy, zz;
  KOKKOS_FUNCTION Virial() : energy(-1), xx(-1), yy(-1), zz(-1) {}
  KOKKOS_FUNCTION Virial(double e, double x, double y, double z) : energy(e), xx(x), yy(y), zz(z) {}
  KOKKOS_FUNCTION Virial& operator+=(const Virial& other) {
    return *this = Virial(energy + other.energy, xx + other.xx, yy + other.yy, zz + other.zz);
  }
};

}  // namespace

template <>
struct ReduceX::Components<Virial> {
  using scalar = double;
  static constexpr int count = 4;
};

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using ReduceX::Superaccumulator;

SPACE_SUITE(Composite);

constexpr int count = 3001;

/// A different ill-conditioned sum for each component.
template <class Space, class T>
struct Table {
  Array<Space, T> terms;
  KOKKOS_FUNCTION T operator()(int i, int component) const { return terms(component * count + i); }
};

template <class Space, class T>
struct Problem {
  Table<Space, T> table;
  std::vector<T> sums;

  explicit Problem(unsigned components) {
    std::vector<T> all;
    for (unsigned c = 0; c < components; ++c) {
      const auto terms = ill_conditioned<T>(count, 10 + 2 * c);
      all.insert(all.end(), terms.begin(), terms.end());
      sums.push_back(reference_sum(terms));
    }
    table.terms = to_view<Space>(all);
  }

  void check(const std::vector<T>& results) const {
    for (std::size_t c = 0; c < results.size(); ++c) {
      EXPECT_TRUE(same_bits(results[c], sums.at(c)))
          << "component " << c << " of " << results.size();
    }
  }
};

SPACE_TEST(Composite, AStructBesideAMaximum) {
  const Problem<Space, double> problem(4);
  const auto x = problem.table;
  Virial sum;
  int last = 0;
  Kokkos::parallel_reduce(
      ReduceX::tune(range<Space>(count), ReduceX::Occupancy::blocks(2)),
      KOKKOS_LAMBDA(int i, Virial& value, int& most) {
        value += Virial(x(i, 0), x(i, 1), x(i, 2), x(i, 3));
        if (i > most) most = i;
      },
      ExactSum<Virial>(sum), Kokkos::Max<int>(last));
  problem.check({sum.energy, sum.xx, sum.yy, sum.zz});
  EXPECT_EQ(last, count - 1);
}

/// Code that is generic in its reducer.
template <class Space, class Reducer>
void join_terms(const Table<Space, float>& x, const Reducer& reducer) {
  Kokkos::parallel_reduce(
      range<Space>(count),
      KOKKOS_LAMBDA(int i, typename Reducer::value_type& value) {
        reducer.join(value, Kokkos::complex<float>(x(i, 0), x(i, 1)));
      },
      reducer);
}

SPACE_TEST(Composite, ComplexNumbersThroughGenericCode) {
  const Problem<Space, float> problem(2);
  const Cell<Space, Kokkos::complex<float>> sum("sum");
  join_terms(problem.table, ExactSum<Kokkos::complex<float>, Space>(sum));
  problem.check({value_of(sum).real(), value_of(sum).imag()});
}

SPACE_TEST(Composite, FloatsSummedIntoADouble) {
  const auto terms = random_terms<float>(count, -60, 60, 8);
  const auto view = to_view<Space>(terms);
  double plain = 0;
  double kept = 0;
  ReduceX::parallel_reduce(count, AddTerms<Space, float, double>{view}, ExactSum<double>(plain));
  ReduceX::parallel_reduce(count, AddTerms<Space, float, Superaccumulator<double>>{view},
                           ExactSum<double>(kept));
  EXPECT_TRUE(same_bits(plain, reference_sum(std::vector<double>(terms.begin(), terms.end()))));
  EXPECT_TRUE(same_bits(kept, plain));
}

template <class Space, std::size_t Size>
void check_fixed_array(const Problem<Space, double>& problem) {
  using Sums = Kokkos::Array<double, Size>;
  const auto x = problem.table;
  Sums sums{};
  Kokkos::parallel_reduce(
      range<Space>(count),
      KOKKOS_LAMBDA(int i, Sums& value) {
        for (int c = 0; c < int{Size}; ++c) value[c] += x(i, c);
      },
      ExactSum<Sums>(sums));
  problem.check({sums.data(), sums.data() + Size});
}

template <class Space>
struct Columns {
  using value_type = double[];
  Table<Space, double> x;
  int value_count;
  KOKKOS_FUNCTION void operator()(int i, double* sums) const {
    for (int c = 0; c < value_count; ++c) sums[c] += x(i, c);
  }
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Space>::member_type& team,
                                  double* sums) const {
    (*this)(team.league_rank(), sums);
  }
};

SPACE_TEST(Composite, ArraysOfUpTo256Components) {
  const Problem<Space, double> problem(256);
  check_fixed_array<Space, 20>(problem);
  check_fixed_array<Space, 256>(problem);

  for (const unsigned size : {0U, 1U, 9U, 256U}) {
    const Columns<Space> functor{problem.table, static_cast<int>(size)};
    std::vector<double> sums(size, 1);
    Kokkos::parallel_reduce(range<Space>(count), functor, ExactSum<double[]>(sums.data()));
    problem.check(sums);

    const Array<Space, double> view("sums", size);
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(count, 1), functor,
                            ExactSum<double[], Space>(view));
    problem.check(to_vector(view));
  }
}

SPACE_TEST(Composite, ARunTimeArrayMixesWithOtherResults) {
  const Problem<Space, double> problem(3);
  const auto x = problem.table;
  std::vector<double> sums(3);
  int calls = 0;
  Kokkos::parallel_reduce(
      range<Space>(count),
      KOKKOS_LAMBDA(int i, int& counter, double* values) {
        ++counter;
        for (int c = 0; c < 3; ++c) values[c] += x(i, c);
      },
      calls, ExactSum<double[]>(sums.data(), 3));
  problem.check(sums);
  EXPECT_EQ(calls, count);
}

SPACE_TEST(Composite, BadArrayLengthsAreRefused) {
  std::vector<double> sums(300);
  const auto run = [&](int value_count, std::size_t room) {
    return [&, value_count, room] {
      Kokkos::parallel_reduce(range<Space>(0), Columns<Space>{{}, value_count},
                              ExactSum<double[]>(sums.data(), room));
    };
  };
  EXPECT_TRUE(refuses(run(257, 300), {"257", "256"}));
  EXPECT_TRUE(refuses(run(5, 4), {"value_count is 5", "only 4"}));
  EXPECT_TRUE(refuses(run(-1, 4), {"negative"}));
}

}  // namespace
