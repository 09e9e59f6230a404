// ExactScatter and BinnedReduction.

#include <ReduceX.hpp>
#include <cstdint>
#include <type_traits>

#include "Check.hpp"

namespace Released {

using ReduceX::ExactScatter;
using ReduceX::Existing;

using Scatter = ExactScatter<double>;

static_assert(std::is_same_v<Scatter::value_type, double>);
static_assert(std::is_same_v<Scatter::memory_space, Memory>);
static_assert(std::is_same_v<Scatter::execution_space, Memory::execution_space>);

void deposit() {
  const Kokkos::View<double**, Kokkos::LayoutRight, Memory> mesh("mesh", 2, 2);
  const ExactScatter deduced(mesh);
  Scatter scatter;
  scatter = deduced;
  const Scatter other(mesh);
  CHECK(scatter.size() == 4);
  Kokkos::parallel_for(
      Range(0, term_count), KOKKOS_LAMBDA(int i) {
        const Scatter::Access access = scatter.access();
        const Scatter::Cell first = access(0, 0);
        first += term(i);
        scatter.access()(0, 1) -= term(i);
        scatter.add(scatter.cell(1, 0), 1.0F);
        other.add(scatter.size() - 1, term(i));
      });
  scatter.round_into(mesh);
  CHECK(holds(mesh, {100, -100, 300, 0}));

  Kokkos::parallel_for(
      Range(0, 1), KOKKOS_LAMBDA(int) {
        scatter.move_cell(2, 1);
        scatter.add_cell(0, other, 3);
      });
  scatter.merge(other);
  scatter.merge(Space(), other);
  scatter.round_into(Space(), mesh, Existing::overwrite);
  CHECK(holds(mesh, {200, 0, 200, 200}));

  other.round_into(mesh, Existing::add);
  other.contribute_into(mesh);
  ReduceX::contribute(mesh, other);
  Kokkos::Experimental::contribute(mesh, other);
  CHECK(holds(mesh, {200, 0, 200, 600}));

  Kokkos::parallel_for(Range(0, 1), KOKKOS_LAMBDA(int) { scatter.add(4, 1.0); });
  CHECK(throws<std::runtime_error>([&] { scatter.round_into(mesh); }));
  scatter.reset();
  other.reset(Space());
  scatter.merge(other);
  scatter.round_into(mesh);
  CHECK(holds(mesh, {0, 0, 0, 0}));
}

void steps() {
  const Kokkos::View<double*, Memory> mesh("mesh", 2);
  auto scatter = ReduceX::create_scatter_view(mesh);
  const auto ghosts = ReduceX::create_scatter_view<double>("ghosts", 2, ReduceX::WideCells{2});
  CHECK(ghosts.wide_cells() == 2 && ghosts.extent(0) == 2);
  Kokkos::parallel_for(
      Range(0, term_count),
      KOKKOS_LAMBDA(int i) { ghosts.access()(1) += ReduceX::Superaccumulator<double>(term(i)); });
  Kokkos::parallel_for(
      Range(0, 2),
      KOKKOS_LAMBDA(int i) { mesh(i) = ghosts.round(i) + ghosts.access()(i).round(); });
  Kokkos::View<std::uint64_t*, Memory> buffer;
  const std::size_t words = ghosts.pack(to_view<int>({1}), buffer);
  CHECK(words != 0 && words <= buffer.size());
  scatter.add_packed(to_view<int>({0}), buffer);
  Kokkos::resize(scatter, 3);
  scatter.resize(2);
  scatter.drain_into(Space(), mesh, Existing::add);
  scatter.check();
  CHECK(holds(mesh, {term_sum, 2 * term_sum}));
  Kokkos::realloc(scatter, 2);
  scatter.drain_into(mesh);
  CHECK(holds(mesh, {0, 0}));
}

template <class Reducer>
struct AddIndex {
  KOKKOS_FUNCTION void operator()(int i, const ReduceX::Bins<Reducer>& bins) const {
    bins.add(i % 2, i);
  }
};

/// Of the numbers 4 to 7, the even ones go to bin 0 and the odd ones to bin 1.
template <class Reducer>
bool bins_hold(int even, int odd) {
  const ReduceX::BinnedReduction<Reducer, Memory> binned("bins", 2);
  const Kokkos::View<int*, Memory> bins("bins", 2);
  binned.reduce(Range(4, 8), AddIndex<Reducer>{}, bins);
  return holds(bins, {even, odd});
}

void binned() {
  using Exact = ReduceX::ExactSum<double>;
  const ReduceX::BinnedReduction<Exact> by_row("rows", 2);
  const Kokkos::View<double*, Memory> rows("rows", 2);
  by_row.reduce(
      Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>({0, 0}, {2, int{term_count}}),
      KOKKOS_LAMBDA(int row, int i, const ReduceX::Bins<Exact>& bins) {
        bins.add(row, (row + 1) * term(i));
      },
      rows);
  CHECK(holds(rows, {term_sum, 2 * term_sum}));
  const Kokkos::View<int*, Memory> last("last", 2);
  ReduceX::BinnedReduction<ReduceX::Reducers<Exact, Kokkos::Max<int>>>("both", 2).reduce(
      term_count,
      KOKKOS_LAMBDA(int i, const ReduceX::Bins<Exact>& sums,
                    const ReduceX::Bins<Kokkos::Max<int>>& most) {
        sums.add(1, term(i));
        most.add(i % 2, i);
      },
      rows, last);
  CHECK(holds(rows, {0, term_sum}) && holds(last, {term_count - 2, term_count - 1}));
  CHECK(bins_hold<Kokkos::Sum<int>>(10, 12));
  CHECK(bins_hold<Kokkos::Min<int>>(4, 5) && bins_hold<Kokkos::Max<int>>(6, 7));
  CHECK(bins_hold<Kokkos::BAnd<int>>(4, 5) && bins_hold<Kokkos::BOr<int>>(6, 7));
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  deposit();
  steps();

  binned();
  return failures == 0 ? 0 : 1;
}
