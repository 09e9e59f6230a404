// Scans, segmented sums and fingerprints. The argument is this folder.

#include <ReduceX.hpp>
#include <cstdint>

#include "Check.hpp"

namespace Released {

using Exact = ReduceX::ExactSum<double>;
using Teams = Kokkos::TeamPolicy<Space>;

void scans() {
  const auto x = to_view<double>({0x1p60, 1, -0x1p60, 2}), y = to_view<double>({0, 0, 0, 0});
  const auto prefixes = KOKKOS_LAMBDA(int i, double& sum, bool final) {
    if (final) y(i) = sum;
    sum += x(i);
  };
  double total = 0;
  Kokkos::parallel_scan("labelled", 4, prefixes, Exact(total));
  CHECK(total == 3 && holds(y, {0, 0x1p60, 0x1p60, 1}));
  ReduceX::Superaccumulator<double> unrounded;
  ReduceX::parallel_scan(ReduceX::tune(Range(0, 3), ReduceX::BlockSize{64}), prefixes,
                         Exact(unrounded));
  CHECK(unrounded.round() == 1);

  const auto totals = to_view<double>({0, 0});
  Kokkos::parallel_for(
      Teams(1, 1), KOKKOS_LAMBDA(const Teams::member_type& team) {
        Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, 3), prefixes, Exact(totals(0)));
        Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, 4), prefixes, Exact(totals(1)));
      });
  CHECK(holds(totals, {1, 3}));

  ReduceX::inclusive_sum(x, y);
  CHECK(holds(y, {0x1p60, 0x1p60, 1, 3}));
  ReduceX::exclusive_sum(Space(), x, y);
  CHECK(holds(y, {0, 0x1p60, 0x1p60, 1}));

  const auto offsets = to_view<int>({0, 3, 4});
  ReduceX::segmented_sum(offsets, x, totals);
  CHECK(holds(totals, {1, 2}));
  ReduceX::segmented_sum(
      Space(), offsets, KOKKOS_LAMBDA(int i, double& sum) { sum -= x(i); }, totals);
  CHECK(holds(totals, {-1, -2}));
}

/// Each line has a count, and the fingerprints of so many terms as doubles and as floats.
void fingerprints(const std::string& path) {
  std::istringstream stored(read_file(path));
  int lines = 0;
  for (std::uint64_t count = 0, of_doubles = 0, of_floats = 0;
       stored >> std::hex >> count >> of_doubles >> of_floats; ++lines) {
    std::vector<double> terms;
    std::uint64_t sum = 0;
    for (std::uint64_t k = 0; k < count; ++k) {
      terms.push_back(term(static_cast<int>(k)));
      sum += ReduceX::fingerprint_term(k, static_cast<float>(terms.back()));
    }
    CHECK(ReduceX::fingerprint(to_view(terms)) == of_doubles && sum == of_floats);
  }
  CHECK(lines == 4);
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  scans();
  fingerprints(std::string(argc > 1 ? argv[1] : ".") + "/0.2/files/fingerprints.txt");
  return failures == 0 ? 0 : 1;
}
