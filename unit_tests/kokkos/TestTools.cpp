#include "support/Spaces.hpp"

namespace {

using namespace Testing;
namespace Hooks = Kokkos::Tools::Experimental;

SPACE_SUITE(Tools);

std::vector<std::string> events;
std::uint32_t device_seen = 0;

/// What Kokkos Tools sees of `action`.
std::vector<std::string> events_of(const std::function<void()>& action) {
  events.clear();
  Hooks::set_begin_parallel_reduce_callback(
      [](const char* label, std::uint32_t device, std::uint64_t*) {
        events.push_back(std::string("reduce ") + label);
        device_seen = device;
      });
  Hooks::set_end_parallel_reduce_callback([](std::uint64_t) { events.emplace_back("end"); });
  Hooks::set_begin_parallel_for_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    events.push_back(std::string("for ") + label);
  });
  action();
  Hooks::set_begin_parallel_reduce_callback(nullptr);
  Hooks::set_end_parallel_reduce_callback(nullptr);
  Hooks::set_begin_parallel_for_callback(nullptr);
  return events;
}

struct Ones {
  template <class Index>
  KOKKOS_FUNCTION void operator()(const Index& /*i*/, double& sum) const {
    sum += 1;
  }
  KOKKOS_FUNCTION void operator()(int /*i*/) const {}
};

SPACE_TEST(Tools, SeeOneReductionWithTheUsersLabel) {
  using Events = std::vector<std::string>;
  const Space space;
  const Kokkos::RangePolicy<Space> policy(space, 0, 100);
  double sum = 0;
  const ReduceX::ExactSum<double> exact(sum);
  EXPECT_EQ(events_of([&] { Kokkos::parallel_reduce("mass", policy, Ones{}, exact); }),
            (Events{"reduce mass", "end"}));
  EXPECT_EQ(device_seen, Hooks::device_id(space));
  EXPECT_EQ(events_of([&] { ReduceX::parallel_reduce("own", policy, Ones{}, exact); }),
            (Events{"reduce own", "end"}));
  EXPECT_EQ(events_of([&] {
              Kokkos::parallel_reduce("teams", Kokkos::TeamPolicy<Space>(9, 1), Ones{}, exact);
            }),
            (Events{"reduce teams", "end"}));
  EXPECT_EQ(events_of([&] { Kokkos::parallel_for("loop", ReduceX::tune(policy), Ones{}); }),
            (Events{"for loop"}));
  EXPECT_EQ(events_of([&] { Kokkos::parallel_reduce(policy, Ones{}, exact); }),
            (Events{std::string("reduce ") + typeid(Ones).name(), "end"}));
}

}  // namespace
