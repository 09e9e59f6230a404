// Sums within a kernel: a thread's own, and those over nested ranges of every shape.

#include "support/InnerSums.hpp"

namespace {

/// As the packs of column physics: no aggregate, and not zero at first.
template <int Count>
class Pack {
 public:
  KOKKOS_FUNCTION explicit Pack(double each = 1e300) {
    for (double& item : m_items) item = each;
  }
  KOKKOS_FUNCTION double& operator[](int k) { return m_items[k]; }

 private:
  double m_items[Count];
};

}  // namespace

template <int Count>
struct ReduceX::Components<Pack<Count>> {
  using scalar = double;
  static constexpr int count = Count;
};

namespace {

using namespace Testing;
using ReduceX::ExactSum;
using ReduceX::Superaccumulator;
using Space = Kokkos::DefaultExecutionSpace;

struct UsualFlags;

TEST(InnerSums, AreExactAtEverySeam) { check_inner_sums<Space, UsualFlags>(); }

/// Adds one term to each row's accumulator.
struct AddOne {
  Array<Space, Superaccumulator<double>> sums;
  Array<Space, double> terms, rounded;
  KOKKOS_FUNCTION void operator()(int row) const {
    rounded(row) = (sums(row) += terms(row)).round();
  }
};

TEST(InnerSums, HostAndDeviceTakeTurnsAtOneAccumulator) {
  auto inputs = seam_inputs<double>(false);
  inputs.resize(1500);
  const AddOne add{Array<Space, Superaccumulator<double>>("sums", inputs.size()),
                   Array<Space, double>("terms", inputs.size()),
                   Array<Space, double>("rounded", inputs.size())};
  const auto sums = Kokkos::create_mirror_view(add.sums);
  for (std::size_t k = 0; k < 10; ++k) {
    std::vector<double> terms(inputs.size());
    for (std::size_t row = 0; row < inputs.size(); ++row) {
      const double term = k < inputs[row].terms.size() ? inputs[row].terms[k] : 0;
      (row + k) % 4 < 2 ? void(sums(row) += term) : void(terms[row] = term);
    }
    Kokkos::deep_copy(add.sums, sums);
    Kokkos::deep_copy(add.terms, to_view<Space>(terms));
    Kokkos::parallel_for(range<Space>(inputs.size()), add);
    Kokkos::deep_copy(sums, add.sums);
  }
  const auto rounded = to_vector(add.rounded);
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    ASSERT_TRUE(same_bits(rounded[row], inputs[row].sum)) << row;
    ASSERT_TRUE(same_bits(sums(row).round(), inputs[row].sum)) << row;
  }
}

template <class Check>
struct CountWrong {
  KOKKOS_FUNCTION void operator()(const Member<Space>& team, int& wrong) const {
    wrong += Check{}(team);
  }
};

template <class Check>
void check_in_teams() {
  for (const auto& [size, lanes] : team_shapes<Space>()) {
    if (size * lanes > 128) continue;
    int wrong = -1;
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(2, size, lanes), CountWrong<Check>{}, wrong);
    EXPECT_EQ(wrong, 0) << size << " x " << lanes;
  }
}

/// The first component fits two doubles, and the second does not.
struct SumPacks {
  KOKKOS_FUNCTION int operator()(const Member<Space>& team) const {
    Pack<2> sum;
    const auto add = [](int k, Pack<2>& own) {
      own[0] += k;
      own[1] += k == 0 ? 1e200 : k == 1 ? 1e100 : k == 70 ? -1e200 : k == 71 ? -1e100 : 1;
    };
    Kokkos::parallel_reduce(Kokkos::TeamVectorRange(team, 72), add, ExactSum<Pack<2>>(sum));
    return sum[0] == 36 * 71 && sum[1] == 68 ? 0 : 1;
  }
};

TEST(InnerSums, OfPacks) { check_in_teams<SumPacks>(); }

#if KOKKOS_VERSION >= 40000
struct SumBoxes {
  KOKKOS_FUNCTION int operator()(const Member<Space>& team) const {
    using Team = Member<Space>;
    const auto add = [](int i, int j, double& sum) {
      sum += i == 0 && j == 0 ? 1e100 : i == 2 && j == 6 ? -1e100 : 10 * i + j;
    };
    double a = 0, b = 0, c = 0, none = 1;
    int most = 0;
    ExactSum<double> named(b);
    Kokkos::parallel_reduce(Kokkos::TeamThreadMDRange<Kokkos::Rank<2>, Team>(team, 3, 7), add,
                            ExactSum<double>(a));
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorMDRange<Kokkos::Rank<2, Kokkos::Iterate::Left>, Team>(team, 3, 7), add,
        named);
    ReduceX::parallel_reduce(Kokkos::TeamThreadMDRange<Kokkos::Rank<2>, Team>(team, 3, 0), add,
                             ExactSum<double>(none));
    ReduceX::parallel_reduce(
        Kokkos::TeamVectorMDRange<Kokkos::Rank<3, Kokkos::Iterate::Right>, Team>(team, 2, 3, 5),
        [](int i, int j, int k, Superaccumulator<double>& sum, int& highest) {
          sum += 100 * i + 10 * j + k;
          if (i + j + k > highest) highest = i + j + k;
        },
        ExactSum<double>(c), Kokkos::Max<int>(most));
    return a == 247 && b == 247 && c == 1860 && most == 7 && none == 0 ? 0 : 1;
  }
};

TEST(InnerSums, OverBoxes) { check_in_teams<SumBoxes>(); }
#endif

struct Outgrow {
  KOKKOS_FUNCTION void operator()(const Member<Space>& team, Superaccumulator<float>& sum,
                                  float& /*untouched*/) const {
    sum = 0x1p127F;
    for (int round = 0; round < 50; ++round) {
      const Superaccumulator<float> before = sum;
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, 32),
          [&](int, Superaccumulator<float>& own) { own = before; }, ExactSum<float>(sum));
    }
  }
};

TEST(InnerSums, ASumOfSumsThatOutgrowsItsRangeIsInfinite) {
  float sum = 0, beside = 1;
  ReduceX::parallel_reduce(Kokkos::TeamPolicy<Space>(1, 1, 4), Outgrow{}, ExactSum<float>(sum),
                           ExactSum<float>(beside));
  EXPECT_EQ(sum, std::numeric_limits<float>::infinity());
  EXPECT_EQ(beside, 0);
}

using Many = Kokkos::Array<double, 64>;

struct AddMany {
  KOKKOS_FUNCTION void operator()(int i, Superaccumulator<Many>& sum) const {
    const double scales[] = {1e100, 1.0, -1e100};
    for (const double scale : scales) {
      Many term;
      for (int c = 0; c < 64; ++c) term[c] = scale * (i + c);
      sum += term;
    }
  }
};

TEST(InnerSums, AnAccumulatorOfManyComponentsReservesLittleMemory) {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t before = 0, after = 0, total = 0;
  ASSERT_EQ(cudaMemGetInfo(&before, &total), cudaSuccess);
#endif
  Many sums{};
  Kokkos::parallel_reduce(range<Space>(1000), AddMany{}, ExactSum<Many>(sums));
  for (int c = 0; c < 64; ++c) EXPECT_EQ(sums[c], 499500 + 1000 * c);
#ifdef KOKKOS_ENABLE_CUDA
  ASSERT_EQ(cudaMemGetInfo(&after, &total), cudaSuccess);
  EXPECT_LT(before, after + (std::size_t{2} << 30));  // In local memory it would take 7 GB.
#endif
}

}  // namespace
