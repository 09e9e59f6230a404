// ExactScatter, the bits of its compact form, and BinnedReduction.

#include <ReduceX.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>

#include "Check.hpp"

namespace Released {

using ReduceX::ExactScatter;
using ReduceX::Existing;
using ReduceX::LargestMagnitude;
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
  CHECK(holds(mesh, {100, -100, 300, 0}) && !scatter.was_rounded());

  Kokkos::parallel_for(
      Range(0, 1), KOKKOS_LAMBDA(int) {
        scatter.move_cell(2, 1);
        scatter.add_cell(0, other, 3);
      });
  scatter.merge(other);
  scatter.merge(Space(), other);
  scatter.round_into(Space(), mesh, Existing::overwrite);
  CHECK(holds(mesh, {200, 0, 200, 200}) && !scatter.was_rounded(Space()));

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

  const Scatter compact(mesh, LargestMagnitude{1});
  CHECK(compact.bytes_per_cell() < scatter.bytes_per_cell());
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

/// Whether a compact scatter gives exactly these bits, when term i goes to cell i modulo the count.
template <class T>
bool compact_gives(LargestMagnitude largest, const std::vector<T>& terms,
                   const std::vector<T>& expected, bool rounds = true) {
  const ExactScatter<T, Memory> scatter("compact", expected.size(), largest);
  const auto x = to_view(terms);
  Kokkos::parallel_for(
      Range(0, x.extent_int(0)),
      KOKKOS_LAMBDA(int i) { scatter.add(static_cast<std::size_t>(i) % scatter.size(), x(i)); });
  const Kokkos::View<T*, Memory> cells("cells", expected.size());
  scatter.round_into(cells);
  const std::vector<T> found = to_vector(cells);
  bool same = scatter.was_rounded() == rounds;
  for (std::size_t c = 0; c < found.size(); ++c)
    same = same && found[c] == expected[c] && std::signbit(found[c]) == std::signbit(expected[c]);
  return same;
}

/// The window's last bit is 2^last.
template <class T>
void compact_bits(LargestMagnitude largest, int last) {
  const T u = std::ldexp(T{1}, last);
  const T half = u / 2;
  const T top = static_cast<T>(largest.value);
  // Ties go to the even neighbour, for either sign. A sum of zero is +0.
  CHECK(compact_gives<T>(largest, {half, 3 * half, 5 * half, 7 * half, -half, -3 * half, -5 * half},
                         {0, 2 * u, 2 * u, 4 * u, 0, -2 * u, -2 * u}));
  CHECK(compact_gives<T>(largest,
                         {std::nextafter(half, u), std::nextafter(half, T{0}),
                          std::nextafter(3 * half, T{0}), std::numeric_limits<T>::min()},
                         {u, 0, u, 0}));
  // Each term is rounded, not their sum, and nothing is lost beside the largest.
  CHECK(compact_gives<T>(largest, {half, half, half, half}, {0}));
  CHECK(compact_gives<T>(largest, {top, 3 * half, -top, u}, {3 * u}));
  CHECK(compact_gives<T>(largest, {top, u, -top, top, 2 * u, -top}, {3 * u}, false));
  CHECK(compact_gives<T>(largest, {top, top, top, top}, {4 * top}, false));

  // Terms whose bits lie on both sides of the last. In units of it, their sums are small integers.
  constexpr int digits = std::numeric_limits<T>::digits;
  std::mt19937_64 random(1);
  std::vector<T> terms(2000), sums(100);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto mantissa = static_cast<T>(random() >> (64 - digits));
    const T units = std::ldexp(i % 3 == 0 ? -mantissa : mantissa,
                               -6 - static_cast<int>(random() % (digits - 2)));
    terms[i] = units * u;
    sums[i % sums.size()] += std::nearbyint(units) * u;
  }
  CHECK(compact_gives<T>(largest, terms, sums));
}

void compact_form() {
  compact_bits<double>({1}, -95);
  compact_bits<double>({1000}, -86);
  compact_bits<double>({0x1.fffffffffffffp-1}, -96);
  compact_bits<double>({0x1p500}, 405);
  compact_bits<double>({0x1.8p-700}, -795);
  compact_bits<float>({1}, -95);
  compact_bits<float>({1000}, -86);
  compact_bits<float>({0x1.fffffep99}, 4);
  // A window that would reach below the least subnormal number rounds nothing.
  CHECK(compact_gives<double>({0x1p-1000}, {0x1p-1000, 0x1p-1074, -0x1p-1000}, {0x1p-1074}, false));
  CHECK(compact_gives<float>({0x1p-60}, {0x1p-60F, 0x1p-149F, -0x1p-60F}, {0x1p-149F}, false));
  CHECK(throws<std::runtime_error>([] { compact_gives<double>({1}, {1.5}, {0}); }));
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
  compact_form();
  binned();
  return failures == 0 ? 0 : 1;
}
