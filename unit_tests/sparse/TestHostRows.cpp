#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

#include "support/FloatingPointModes.hpp"
#include "support/InstructionSets.hpp"
#include "support/Matrices.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

template <class T>
void check(const System<T>& system) {
  const auto expected = system.product();
  std::vector<T> y;
  for (const InstructionSet set : runnable_sets()) {
    for (const unsigned chunks : {1U, 3U}) {
      {
        const FloatingPointMode mode(chunks == 1 ? FE_TONEAREST : FE_DOWNWARD, chunks != 1);
        const auto backwards = [&](const Host::ChunkWork& work) {
          for (unsigned chunk = chunks; chunk-- != 0;) work(chunk);
        };
        const auto problem = system.problem(y);
        Segmented::run_job(problem.segments(), Segmented::TermWork(problem, set),
                           {chunks, backwards});
        EXPECT_EQ(std::fegetround(), chunks == 1 ? FE_TONEAREST : FE_DOWNWARD);
      }
      EXPECT_TRUE(same_bits(y, expected)) << name_of(set) << ", " << chunks << " chunks";
    }
  }

  const Segmented::ExactSegment<Sparse::Problem<T>> without_an_engine{system.problem(y)};
  for (std::size_t row = 0; row < system.rows(); ++row) without_an_engine(row);
  EXPECT_TRUE(same_bits(y, expected));
}

TEST(HostRows, EveryInstructionSetInAnyFloatingPointMode) {
  check(system_of(hard_products<float>()));
  check(system_of(hard_products<double>()));
  check(ragged_system<float>(3000, 20000));
  check(ragged_system<double>(3000, 20000));
}

TEST(HostRows, TheEstimateSettlesOrdinaryRowsWithTheirTiesAndZeros) {
  const auto system = ragged_system<double>(3000, 9);
  std::vector<double> y;
  std::vector<std::uint64_t> left(system.rows());
  const auto problem = system.problem(y);
  EXPECT_LT(Segmented::TermWork(problem).settle(0, system.rows(), left.data()), 10U);
}

}  // namespace
