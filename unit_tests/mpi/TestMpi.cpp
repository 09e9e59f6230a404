#include <ReduceX_Mpi.hpp>

#include "Ranks.hpp"
#include "support/Scatters.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;
using Space = Kokkos::DefaultExecutionSpace;

// As a plain reducer it would not merge.
static_assert(!std::is_convertible_v<Mpi::ExactSum<double>&, const ExactSum<double>&>);
static_assert(!std::is_convertible_v<Mpi::ExactSum<double[]>&, const ExactSum<double[]>&>);

void expect_one_collective(int components) {
  EXPECT_EQ(traffic.collectives, 1);
  EXPECT_LT(traffic.bytes, 1000 * components);
  traffic = {};
}

TEST(Mpi, ArraysOfAccumulatorsMergeBlockingOrNot) {
  const auto& inputs = hard_inputs<double>();
  std::vector<Superaccumulator<double>> sums(inputs.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const double term : own_share(inputs[i].terms)) sums[i] += term;
  }
  auto later = sums;
  MPI_Request request = Mpi::iallreduce(later.data(), later.size(), MPI_COMM_WORLD);
  traffic = {};
  Mpi::allreduce(sums.data(), sums.size(), MPI_COMM_WORLD);
  expect_one_collective(static_cast<int>(sums.size()));
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    EXPECT_TRUE(same_bits(sums[i].round(), inputs[i].sum)) << inputs[i].name;
    EXPECT_TRUE(later[i] == sums[i]) << inputs[i].name;
  }
}

TEST(Mpi, TheDatatypeAndOperationServeOtherCalls) {
  using Sum = ProductAccumulator<Kokkos::complex<float>>;
  Sum own, before;
  own.add_product(Kokkos::complex<float>(0, 1), Kokkos::complex<float>(2, 3));
  MPI_Scan(&own, &before, 1, Mpi::datatype<Sum>(), Mpi::operation<Sum>(), MPI_COMM_WORLD);
  EXPECT_EQ(before.round(), Kokkos::complex<float>(-3, 2) * static_cast<float>(rank() + 1));
  int commutes = 0;
  MPI_Op_commutative(Mpi::operation<Sum>(), &commutes);
  EXPECT_EQ(commutes, 1);
  EXPECT_TRUE(refuses([&] { Mpi::allreduce(own, MPI_COMM_NULL); }, {"MPI_COMM_NULL"}));
}

TEST(Mpi, CarriesHoldForAMillionRanks) {
  using Sum = Superaccumulator<double>;
  const std::vector<double> terms(999, std::nextafter(2.0, 0.0));
  Sum one, chain;
  for (const double term : terms) one += term;
  Sum tree = one;
  const auto add = [](Sum from, Sum& to) {
    MPI_Reduce_local(&from, &to, 1, Mpi::datatype<Sum>(), Mpi::operation<Sum>());
  };
  for (int level = 0; level < 20; ++level) add(tree, tree);
  EXPECT_TRUE(same_bits(tree.round(), reference_sum(terms, 20)));
  if (ranks() > 1) return;
  for (int i = 0; i < 1 << 20; ++i) add(one, chain);
  EXPECT_TRUE(chain == tree);
}

TEST(Mpi, TheReducerMergesBeforeItRounds) {
  const auto terms = ill_conditioned<double>(5000, 1);
  const double expected = reference_sum(terms);
  const AddTerms<Space, double> add{to_view<Space>(own_share(terms))};
  const auto all = range<Space>(add.terms.size());
  double sum = 0;
  traffic = {};
  Kokkos::parallel_reduce("sum", all, add, Mpi::ExactSum<double>(sum, MPI_COMM_WORLD));
  expect_one_collective(1);
  EXPECT_TRUE(same_bits(sum, expected));

  EXPECT_TRUE(same_bits(Mpi::sum(add.terms, MPI_COMM_WORLD), expected));
  EXPECT_EQ(Mpi::nrm1(to_view<Space>(own_share<double>({1, -2, 4})), MPI_COMM_WORLD), 7);

  Superaccumulator<double> kept;
  Kokkos::parallel_reduce(tune(all, Fence::device), add,
                          Mpi::ExactSum<double>(kept, MPI_COMM_WORLD));
  EXPECT_TRUE(same_bits(kept.round(), expected));
  const Cell<Space, double> cell("cell");
  ReduceX::parallel_reduce(all, add, Mpi::ExactSum<double, Space>(cell, MPI_COMM_WORLD));
  EXPECT_TRUE(same_bits(value_of(cell), expected));
}

// The code of docs/solvers.md.
void run_recipes(MPI_Comm comm) {
  const auto x = to_view<Space>(own_share<double>({3, 1e-30, 4, -1e-30}));
  const AddTerms<Space, double> add_terms{x};
  const std::size_t n = x.size();
  double total = 0;
  Kokkos::parallel_reduce(
      n, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); },
      ReduceX::Mpi::ExactSum<double>(total, comm));
  const double norm = ReduceX::Mpi::nrm2(x, comm);
  EXPECT_EQ(std::exchange(total, 0), 7);
  EXPECT_EQ(norm, 5);

  ReduceX::Superaccumulator<double> own;
  Kokkos::parallel_reduce(n, add_terms, ReduceX::ExactSum<double>(own));
  MPI_Request request = ReduceX::Mpi::iallreduce(own, comm);
  // Other work.
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  total = own.round();
  EXPECT_EQ(total, 7);
}

TEST(Mpi, RecipesGiveExactResults) { run_recipes(MPI_COMM_WORLD); }

using Pair = Kokkos::Array<float, 2>;

struct Several {
  Array<Space, float> terms;
  KOKKOS_FUNCTION void operator()(int i, Pair& pair, ProductAccumulator<float>& squares,
                                  int& count) const {
    pair[0] += terms(i);
    pair[1] -= terms(i);
    squares.add_product(terms(i), 0x1p-20F);
    ++count;
  }
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Space>::member_type& team,
                                  float* sums) const {
    if (team.team_rank() == 0) sums[2] += terms(team.league_rank());
  }
};

TEST(Mpi, TheReducerTakesEveryFormOfResult) {
  const auto terms = ill_conditioned<float>(900, 2);
  const float expected = reference_sum(terms);
  const Several functor{to_view<Space>(own_share(terms))};
  const auto count = static_cast<int>(functor.terms.size());
  Pair pair{};
  float scaled = 0;
  int own = 0;
  Kokkos::parallel_reduce(range<Space>(functor.terms.size()), functor,
                          Mpi::ExactSum<Pair>(pair, MPI_COMM_WORLD),
                          Mpi::ExactSum<float>(scaled, MPI_COMM_WORLD), own);
  EXPECT_EQ(std::tuple(pair[0], pair[1], scaled, own),
            std::tuple(expected, -expected, expected * 0x1p-20F, count));

  std::vector<float> sums(3, 1);
  traffic = {};
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(count, 1), functor,
                          Mpi::ExactSum<float[]>(sums.data(), 3, MPI_COMM_WORLD));
  expect_one_collective(3);
  EXPECT_EQ(sums, (std::vector<float>{0, 0, expected}));
}

TEST(Mpi, DotsAndNorms) {
  const Kokkos::View<double*, Kokkos::LayoutStride> norms(
      Kokkos::subview(Kokkos::View<double**, Kokkos::LayoutRight>("norms", 2, 2), Kokkos::ALL, 1));
  const auto& inputs = hard_products<double>();
  for (std::size_t i = 0; i < inputs.size(); i += i < 32 ? 1 : 7) {
    const auto& input = inputs[i];
    const auto factors = to_view<Space>(own_share(input.terms, 2));
    const Kokkos::View<double**, Kokkos::LayoutRight> both(factors.data(), factors.size() / 2, 2);
    const auto x = to_view<Space>(own_share(every_second(input.terms, 0)));
    const auto y = to_view<Space>(own_share(every_second(input.terms, 1)));
    traffic = {};
    EXPECT_TRUE(same_bits(Mpi::dot(x, y, MPI_COMM_WORLD), input.sum)) << input.name;
    expect_one_collective(1);
    Mpi::nrm2(Space(), norms, both, MPI_COMM_WORLD);
    expect_one_collective(2);
    const auto right = every_second(input.terms, 1);
    const double norm = reference_root(interleave(right, right));
    EXPECT_TRUE(same_bits(value_of(Kokkos::subview(norms, 1)), norm)) << input.name;
    EXPECT_TRUE(same_bits(Mpi::nrm2(y, MPI_COMM_WORLD), norm)) << input.name;
  }
}

template <class T>
void check_merge(const std::vector<Input<T>>& inputs, const ExactScatter<T>& scatter) {
  int cell = 0;
  for (const Input<T>& input : inputs) deposit<Space>(scatter, own_share(input.terms), cell++);
  Mpi::allreduce(scatter, MPI_COMM_WORLD);
  const auto found = rounded<Space>(scatter);
  for (std::size_t i = 0; i < inputs.size(); ++i)
    EXPECT_TRUE(same_bits(found[i], inputs[i].sum)) << inputs[i].name;
}

TEST(Mpi, ScatterCellsMerge) {
  check_merge(hard_inputs<float>(), {"floats", hard_inputs<float>().size()});
  const auto& seams = seam_inputs<double>(false);
  check_merge(seams, {"seams", seams.size() + 1, WideCells{seams.size()}});
  Mpi::allreduce(ExactScatter<double>(), MPI_COMM_WORLD);
}

TEST(Mpi, ABoundOfOneRankReachesAllInEitherLayout) {
  const Kokkos::View<double**, Kokkos::LayoutLeft> left("left", 3, 2);
  const Kokkos::View<double**, Kokkos::LayoutRight> right("right", 3, 2);
  const auto scatter = rank() % 2 == 0 ? create_scatter_view(left, WideCells{0})
                                       : create_scatter_view(right, WideCells{0});
  const auto step = [&] {
    widen<Space>(scatter, 1);
    if (rank() == 0) deposit_in_order<Space>(scatter, hidden_three, 1);
    Mpi::allreduce(scatter, MPI_COMM_WORLD);
    EXPECT_EQ(drained<Space>(scatter), (std::vector<double>{1.0 * ranks(), 3, 0, 0, 0, 0}));
  };
  if (is_gpu<Space>) {
    EXPECT_TRUE(refuses<std::runtime_error>(step, {"in doubt"}));
  }
  step();
}

TEST(Mpi, EveryRankHearsOfOneThatLacksMemory) {
  constexpr int cells = 3000;
  const ExactScatter<double> scatter("cells", cells);
  deposit<Space>(scatter, std::vector(cells, 1e300), 0, 1);
  rounded<Space>(scatter);  // A host only now allocates for those terms.
  int failures = 0;
  for (bool merged = false; !merged;) {
    allocations_until_failure = rank() == 0 ? failures + 1 : 0;
    try {
      Mpi::allreduce(scatter, MPI_COMM_WORLD);
      merged = true;
    } catch (const std::exception& error) {
      ++failures;
      EXPECT_TRUE(rank() == 0 || std::string(error.what()).find("rank 0") != std::string::npos)
          << error.what();
    }
    allocations_until_failure = 0;
    ASSERT_EQ(rounded<Space>(scatter), std::vector(cells, 1e300 * (merged ? ranks() : 1)));
  }
  EXPECT_GE(failures, SpaceTraits<Space>::is_gpu ? 4 : 5);  // A GPU's buffer is not from `new`.
}

TEST(Mpi, AHostThatLacksMemoryLeavesTheViewAlone) {
  const Kokkos::View<double*, Kokkos::HostSpace> mesh("mesh", 1);
  const ExactScatter scatter(mesh);
  scatter.add(0, 1.0), mesh(0) = 7;
  allocations_until_failure = 1;
  EXPECT_TRUE(refuses<std::runtime_error>([&] { scatter.round_into(mesh); }, {"not allocate"}));
  EXPECT_EQ(mesh(0), 7);
}

TEST(Mpi, EveryRankHearsOfABadScatter) {
  ExactScatter<double> scatter("cells", 3);
  const auto merge = [&] { Mpi::allreduce(scatter, MPI_COMM_WORLD); };
  if (rank() == 0) deposit<Space, double>(scatter, {1}, 3);
  EXPECT_TRUE(refuses<std::runtime_error>(merge, {rank() == 0 ? "cells" : "rank 0"}));

  // Each merge multiplies the number of terms by the number of ranks.
  scatter.reset();
  deposit<Space, double>(scatter, {1e308}, 1);
  if (ranks() == 1) return;
  const auto merge_often = [&] {
    for (int i = 0; i < 70; ++i) merge();
  };
  EXPECT_TRUE(refuses<std::runtime_error>(merge_often, {"outgrown"}));
  scatter = ExactScatter<double>("cells", rank() == 1 ? 4 : 3);
  EXPECT_TRUE(refuses(merge, {"differ"}));
  scatter = ExactScatter<double>(
      Kokkos::View<double**>("mesh", rank() == 0 ? 3 : 2, rank() == 0 ? 2 : 3));
  EXPECT_TRUE(refuses(merge, {"differ"}));
}

}  // namespace
