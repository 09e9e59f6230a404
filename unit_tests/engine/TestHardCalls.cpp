// Functors, values, ranges and modes that have broken other libraries' reductions.

#include "support/FloatingPointModes.hpp"
#include "support/Instances.hpp"
#include "support/Reducers.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(HardCalls);

/// The functor's sum, exact and then tuned, into Views on the device that held another value.
template <class Space, class Policy, class F>
std::vector<double> both_sums(const Policy& policy, const F& functor) {
  const Array<Space, double> sums("sums", 2);
  Kokkos::deep_copy(sums, 5);
  Kokkos::parallel_reduce(policy, functor,
                          ExactSum<double, Space>(Cell<Space, double>(sums.data())));
  Kokkos::parallel_reduce(tune(policy), functor, Cell<Space, double>(sums.data() + 1));
  return to_vector(sums);
}

std::vector<double> twice(double value) { return {value, value}; }

template <class Space>
struct Ones {
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Space>::member_type& /*team*/,
                                  double& sum) const {
    sum += 1;
  }
  KOKKOS_FUNCTION void operator()(int /*i*/, int /*j*/, double& sum) const { sum += 1; }
};

SPACE_TEST(HardCalls, AnEmptyRangeOrLeagueOverwritesItsView) {
  EXPECT_EQ(both_sums<Space>(range<Space>(0), Indices{}), twice(0));
  EXPECT_EQ(both_sums<Space>(Kokkos::RangePolicy<Space>(7, 7), Indices{}), twice(0));
  EXPECT_EQ(both_sums<Space>(Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>({0, 3}, {9, 3}),
                             Ones<Space>{}),
            twice(0));
  EXPECT_EQ(both_sums<Space>(Kokkos::TeamPolicy<Space>(0, 1), Ones<Space>{}), twice(0));
}

SPACE_TEST(HardCalls, TheSameDataAtEachOffset) {
  const auto terms = ill_conditioned<double>(5003, 1);
  const auto source = to_view<Space>(terms);
  const Array<Space, double> room("room", terms.size() + 16);
  std::vector<double> first;
  for (std::size_t offset = 0; offset <= 16; ++offset) {
    const Array<Space, double> shifted(room.data() + offset, terms.size());
    Kokkos::deep_copy(shifted, source);
    const auto sums =
        both_sums<Space>(range<Space>(terms.size()), AddTerms<Space, double>{shifted});
    if (offset == 0) first = sums;
    EXPECT_TRUE(same_bits(sums[0], reference_sum(terms))) << offset;
    EXPECT_TRUE(same_bits(sums[1], first[1])) << offset;
  }
}

struct HugeFunctor {
  double table[5000];
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += table[i % 5000]; }
};

SPACE_TEST(HardCalls, AFunctorOfFortyKilobytesThatChangesWhileInFlight) {
  HugeFunctor functor{};
  for (int i = 0; i < 5000; ++i) functor.table[i] = i;
  EXPECT_EQ(both_sums<Space>(range<Space>(10000), functor), twice(2 * Indices::expected(5000)));

  const Array<Space, double> sums("sums", 3);
  for (int call = 0; call < 3; ++call) {
    functor.table[0] = call;
    Kokkos::parallel_reduce(range<Space>(1), functor,
                            ExactSum<double, Space>(Cell<Space, double>(sums.data() + call)));
  }
  EXPECT_EQ(to_vector(sums), (std::vector<double>{0, 1, 2}));
}

/// Keeps 96 doubles alive at once, so that a block of 1024 threads cannot have their registers.
struct ManyRegisters {
  int rounds;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const {
    constexpr int count = 96;
    double each[count];
    REDUCEX_IMPL_UNROLL
    for (int k = 0; k < count; ++k) each[k] = i % (k + 2);
    for (int round = 0; round < rounds; ++round) {
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < count; ++k) each[k] -= each[(k + 37) % count];
    }
    REDUCEX_IMPL_UNROLL
    for (const double value : each) sum += value * value;
  }
};

SPACE_TEST(HardCalls, AFunctorThatNeedsManyRegisters) {
  const ManyRegisters functor{2};
  double expected = 0;
  for (int i = 0; i < 9000; ++i) functor(i, expected);
  EXPECT_EQ(both_sums<Space>(range<Space>(9000), functor), twice(expected));
  if (!is_gpu<Space>) return;
  double sum = 0;
  const auto widest = [&] {
    Kokkos::parallel_reduce(tune(range<Space>(9000), BlockSize{1024}), functor,
                            ExactSum<double>(sum));
  };
#ifdef KOKKOS_ENABLE_CUDA
  EXPECT_TRUE(refuses(widest, {"BlockSize is 1024", "allowed for this kernel"}));
#else
  widest();  // HIP's compiler spills instead.
  EXPECT_EQ(sum, expected);
#endif
}

template <class Space>
struct TakesTickets {
  Cell<Space, Kokkos::complex<double>> counter;
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum) const {
    const auto ticket = Kokkos::atomic_fetch_add(counter.data(), Kokkos::complex<double>(1, 2));
    sum += static_cast<int>(ticket.real()) % 300;
  }
};

SPACE_TEST(HardCalls, AFunctorWithLockBasedAtomics) {
  const TakesTickets<Space> functor{Cell<Space, Kokkos::complex<double>>("counter")};
  EXPECT_EQ(both_sums<Space>(range<Space>(300), functor), twice(Indices::expected(300)));
  EXPECT_EQ(value_of(functor.counter).imag(), 1200);
}

using Large = PacketFunctor<double, 150>;
using Wide = Kokkos::Array<double, 40>;

struct LargeReducer : Large {
  using reducer = LargeReducer;
  using result_view_type = Kokkos::View<value_type, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  value_type* result;
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result); }
};

struct SeveralLarge {
  KOKKOS_FUNCTION void operator()(int i, Large::value_type& a, Wide& b, Large::value_type& c,
                                  Wide& d) const {
    Large{}(i, a);
    Large{}(i, c);
    for (int k = 0; k < 40; ++k) d[k] = -(b[k] = i * k);
  }
};

SPACE_TEST(HardCalls, SeveralLargeValuesInOneCall) {
  Large::value_type a{}, c{};
  Wide b{}, d{};
  ReduceX::parallel_reduce(range<Space>(3000), SeveralLarge{}, LargeReducer{{}, &a},
                           ExactSum<Wide>(b), LargeReducer{{}, &c}, ExactSum<Wide>(d));
  EXPECT_EQ(a, Large{}.expected(3000));
  EXPECT_EQ(c, a);
  for (int k = 0; k < 40; ++k)
    EXPECT_EQ(std::pair(b[k], -d[k]),
              std::pair(k * Indices::expected(3000), k * Indices::expected(3000)));
}

// A copy is the functor's only work, so no mode changes the terms.
template <class Space>
struct CopyTerms {
  Array<Space, float> terms;
  KOKKOS_FUNCTION void operator()(int i, float& term, Superaccumulator<double>& wide) const {
    term = terms(i);
    wide += terms(i);
  }
};

SPACE_TEST(HardCalls, TheCallersFloatingPointModeChangesNoExactSum) {
  int turn = 0;
  for (const auto& input : hard_inputs<float>()) {
    const CopyTerms<Space> functor{to_view<Space>(input.terms)};
    float sum = 0;
    double wide = 0;
    {
      constexpr int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
      const FloatingPointMode mode(modes[++turn % 3], true);
      ReduceX::parallel_reduce(tune(range<Space>(input.terms.size())), functor,
                               ExactSum<float>(sum), ExactSum<double>(wide));
    }
    EXPECT_TRUE(same_bits(sum, input.sum)) << input.name;
    EXPECT_TRUE(same_bits(wide, reference_sum<double>({input.terms.begin(), input.terms.end()})))
        << input.name;
  }
}

}  // namespace
