#pragma once

#include "Instances.hpp"

namespace Testing {

enum class Call { exact, ordinary, with_final, scan, teams, empty, count };

/// Each index writes the call's number, far from its neighbours'.
struct Stamps {
  using value_type = double;
  int* stamps;
  int count, number;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const {
    stamps[i * 8191LL % count] = number, sum += 1;
  }
  KOKKOS_FUNCTION void operator()(int i) const { stamps[i] = number; }
};
struct StampsInFinal : Stamps {
  KOKKOS_FUNCTION void final(double& /*sum*/) const { stamps[count] = number; }
};

/// Makes `calls` calls, and counts those after which the host does not at once read all that was
/// written to `stamps`, which has room for one more than `count`. Meanwhile another instance keeps
/// the memory and the bus busy.
template <class Space>
int count_stale(Call call, const ReduceX::Hints& hints, int* stamps, int count, int calls) {
  using namespace ReduceX;
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;
  const Space space = new_instance<Space>(), other = new_instance<Space>();
  const Kokkos::View<int*, Kokkos::SharedHostPinnedSpace> noise("noise", 4 * count);
  const auto policy =
      tune(Kokkos::RangePolicy<Space>(space, 0, call == Call::empty ? 0 : count), hints);
  int stale = 0;
  for (int number = 1; number <= calls; ++number) {
    const Stamps write{stamps, count, number};
    double sum = -1;
    if (number % 2 == 0)
      Kokkos::parallel_for(Kokkos::RangePolicy<Space>(other, 0, noise.size()),
                           Stamps{noise.data(), 0, number});
    if (call == Call::empty)
      Kokkos::parallel_for(Kokkos::RangePolicy<Space>(space, 0, count), write);
    if (call == Call::exact || call == Call::empty)
      Kokkos::parallel_reduce(policy, write, ExactSum<double>(sum));
    if (call == Call::ordinary) Kokkos::parallel_reduce(policy, write, sum);
    if (call == Call::with_final) Kokkos::parallel_reduce(policy, StampsInFinal{write}, sum);
    if (call == Call::scan) {
      Kokkos::parallel_scan(
          policy,
          KOKKOS_LAMBDA(int i, double& before, bool final) {
            final ? write(i, before) : void(before += 1);
          },
          ExactSum<double>(sum));
    }
    if (call == Call::teams) {
      Kokkos::parallel_reduce(
          tune(Kokkos::TeamPolicy<Space>(space, count, 1), hints),
          KOKKOS_LAMBDA(const Team& team, double& own) { write(team.league_rank(), own); }, sum);
    }
    bool is_fresh = sum == (call == Call::empty ? 0 : count);
    for (int i = call == Call::with_final ? count : count - 1; i >= 0; --i)
      is_fresh &= static_cast<volatile int*>(stamps)[i] == number;
    stale += is_fresh ? 0 : 1;
  }
  Kokkos::fence();
  return stale;
}

}  // namespace Testing
