// The bounds of a group's slices, against the exact sum. One thread plays all 64 members.

#include <ReduceX/collective/Slices.hpp>
#include <any>
#include <random>

#include "support/Inputs.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

/// Each member runs up to its first exchange that has no result yet, and adds its value to that.
/// Then all start again, and get one exchange further.
struct Replay {
  static constexpr int size_bits = 6;
  static constexpr unsigned members = 1 << size_bits;
  struct Pause {};
  mutable std::vector<std::any> results;
  mutable std::size_t next = 0;
  std::size_t known = 0;

  template <class T, class Join = Gpu::Add>
  T reduce(T value, const Join& join = {}) const {
    if (next < known) return std::any_cast<T>(results[next++]);
    if (results.size() == known) results.emplace_back(T{});
    join(std::any_cast<T&>(results.back()), value);
    throw Pause{};  // NOLINT(*-exception-baseclass)
  }
  bool any(bool yes) const {
    return reduce(yes, [](bool& all, bool more) { all |= more; });
  }

  template <class Member>
  static void run(const Member& member) {
    Replay group;
    for (bool has_paused = true; std::exchange(has_paused, false); ++group.known) {
      for (unsigned rank = 0; rank < members; ++rank) {
        group.next = 0;
        try {
          member(group, rank);
        } catch (const Pause&) {
          has_paused = true;
        }
      }
    }
  }
};

/// Terms of one sign, so that neither the slices nor what they leave cancel. `large` of them are
/// near 2^top, and the others lie `depth` binades lower.
std::vector<double> row(std::mt19937_64& random, std::size_t count) {
  const int tops[] = {0, 950, -900, -1000}, top = tops[random() % 4],
            depth = 30 + static_cast<int>(random() % 80);
  const std::size_t large = random() % 2 == 0 ? 1 : count - random() % 4;
  std::vector<double> terms;
  while (terms.size() < count)
    terms.push_back(std::ldexp(2 - std::ldexp(static_cast<double>(random() >> 12), -54),
                               terms.size() < large ? top : top - depth));
  return terms;
}

testing::AssertionResult bounds(const StrictEstimate& estimate, std::vector<double> terms) {
  terms.insert(terms.end(), {-estimate.sum.value, -estimate.correction.value});
  const double error = std::abs(reference_sum(terms));
  if (error <= estimate.lost.value) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "The error is " << error << ", and its bound " << estimate.lost.value;
}

TEST(Slices, BoundWhatTheyLeave) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    // The third term of each member stands for what its estimate has lost.
    auto terms = row(random, 2 * Replay::members);
    const double lost = trial % 2 == 0 ? 0 : std::ldexp(terms[0], -60 - trial % 50);
    terms.resize(3 * Replay::members, lost);
    StrictEstimate sum{};
    Replay::run([&](const Replay& group, unsigned rank) {
      sum = Gpu::sum_slices(group, {{terms[rank]}, {terms[Replay::members + rank]}, {lost}});
    });
    ASSERT_TRUE(bounds(sum, terms)) << trial;
  }
}

TEST(Slices, PeelingBoundsEachRoundAndEndsWithAll) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const auto terms = row(random, Replay::members * (1 + trial % 4) - 1);
    std::vector<ThreadSum<FixedFormat<double>>> sums(Replay::members);
    for (std::size_t k = 0; k < terms.size(); ++k)
      sums[k % Replay::members].add_term(bit_cast<std::uint64_t>(terms[k]));
    bool has_ended = false;
    Replay::run([&](const Replay& group, unsigned rank) {
      std::vector<double> rest = rank == 0 ? terms : std::vector<double>{};
      has_ended = Gpu::peel(
          group, [&](const auto& visit) { sums[rank].addends().for_each_double(visit); },
          [&](const Gpu::Cuts& /*cuts*/, const StrictEstimate& part) {
            EXPECT_TRUE(rank != 0 || bounds(part, rest)) << trial;
            rest.insert(rest.end(), {-part.sum.value, -part.correction.value});
            return part.lost.is_zero();
          });
    });
    ASSERT_TRUE(has_ended) << trial;
  }
}

struct OneMember {
  template <class T>
  T reduce(T value) const {
    return value;
  }
};

/// Returns how many of the rows peeling alone has rounded.
template <class Fixed>
int peel_rows() {
  using T = typename Fixed::Scalar;
  int proven = 0;
  for (const auto& input : seam_inputs<T>(Fixed::of_products)) {
    const auto* const terms = reinterpret_cast<const typename Fixed::Value*>(input.terms.data());
    const auto count = static_cast<unsigned>(input.terms.size() / (Fixed::of_products ? 2 : 1));
    const auto all = addends_of<Fixed>(count, [&](unsigned k) { return terms[k]; });
    Refinement<StrictArithmetic> sum{};
    T result = 0;
    const auto is_enough = [&](const Gpu::Cuts& /*cuts*/, const StrictEstimate& part) {
      return sum.add_and_round(part, result);
    };
    if (!Gpu::peel(OneMember{}, [&](const auto& visit) { all.for_each_double(visit); }, is_enough))
      continue;
    EXPECT_TRUE(same_bits(result, input.sum)) << input.name;
    ++proven;
  }
  return proven;
}

TEST(Slices, PeelingIsRightOrRefuses) {
  EXPECT_GT(peel_rows<FixedFormat<double>>(), 1500);
  EXPECT_GT(peel_rows<FixedFormat<float>>(), 1200);
  EXPECT_GT((peel_rows<FixedFormat<double, 2>>()), 700);
}

/// A sum at a tie or a few last bits beside it, then a part that is about as small as those bits or
/// far smaller, and a bound that is about as large as the part or far smaller.
template <class T>
void check_refinement() {
  constexpr int digits = std::numeric_limits<T>::digits;
  std::mt19937_64 random(3);
  const auto below = [&](int most) {
    return static_cast<int>(random() % static_cast<unsigned>(most));
  };
  const auto any = [&](int exponent) {
    return std::ldexp(static_cast<T>(random() >> (64 - digits) | 1ULL << (digits - 1)),
                      exponent + 1 - digits) *
           (below(2) == 0 ? 1 : -1);
  };
  int ties_decided = 0;
  for (int trial = 0; trial < 40000; ++trial) {
    const T large = any(100), half = std::ldexp(below(2) == 0 ? T{1} : T{-1}, 100 - digits);
    const int last_bit = 100 - digits - 53, depth = last_bit + 4 - below(trial % 2 == 0 ? 10 : 80);
    const T off = std::ldexp(static_cast<T>(trial % 3 == 0 ? 0 : below(7) - 3), last_bit),
            part = any(depth), bound = std::abs(any(depth + 1 - below(trial % 5 == 0 ? 40 : 4)));
    Refinement<> sum{{large, half, 0}};
    sum.sum.normalize();
    sum.add({off, 0, 0});
    T result = 0;
    const bool is_first = below(2) == 0;
    if (!sum.add_and_round({is_first ? part : 0, is_first ? 0 : part, bound}, result)) continue;
    ties_decided += off == 0 ? 1 : 0;
    for (const T rest : {-bound, bound})
      ASSERT_TRUE(same_bits(result, reference_sum(std::vector{large, half, off, part, rest})))
          << trial;
  }
  EXPECT_GT(ties_decided, 2000);
}

TEST(Refinement, DecidesOnlyWhatItsBoundAllows) {
  check_refinement<double>();
  check_refinement<float>();
}

}  // namespace
