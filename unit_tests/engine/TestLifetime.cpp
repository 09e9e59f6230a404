// A program of its own, since Kokkos starts and ends once a process.

#include <cstdlib>
#include <map>

#include "support/Spaces.hpp"

namespace {

using namespace Testing;

struct Ones {
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum) const { sum += 1; }
};

double count_to(int count) {
  double sum = 0;
  ReduceX::parallel_reduce(count, Ones{}, ReduceX::ExactSum<double>(sum));
  return sum;
}

TEST(Lifetime, FromBeforeInitializeToAfterFinalize) {
  const auto call = [] { count_to(9); };
  EXPECT_TRUE(refuses<std::logic_error>(call, {"ReduceX::parallel_reduce", "Kokkos::initialize"}));

  const auto blas = [] { ReduceX::Blas::nrm2(Kokkos::View<double*>()); };
  EXPECT_TRUE(refuses<std::logic_error>(blas, {"ReduceX::Blas::nrm2", "Kokkos::initialize"}));
  const auto ordinary = [] {
    double sum = 0;
    ReduceX::parallel_reduce(9, Ones{}, sum);
  };
  EXPECT_TRUE(refuses<std::logic_error>(ordinary, {"Kokkos::initialize"}));

  setenv("REDUCEX_TUNING_FILE", "no-such-file.json", 1);  // NOLINT(concurrency-mt-unsafe)
  Kokkos::initialize();
  static std::map<const void*, std::string> live;
  static int host_buffers = 0;
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, const char* label, const void* at, std::uint64_t) {
        if (std::string(label).rfind("ReduceX::", 0) == 0) live[at] = label;
        host_buffers += std::string(label) == "ReduceX::scratch" ? 1 : 0;
      });
  Kokkos::Tools::Experimental::set_deallocate_data_callback([](Kokkos_Profiling_SpaceHandle,
                                                               const char*, const void* at,
                                                               std::uint64_t) { live.erase(at); });
  double in_last_hook = 0;
  Kokkos::push_finalize_hook([&] { in_last_hook = count_to(7); });
  EXPECT_TRUE(refuses<std::runtime_error>(call, {"REDUCEX_TUNING_FILE", "no-such-file.json"}));
  EXPECT_EQ(count_to(9), 9);

  EXPECT_FALSE(live.empty()) << "Kokkos Tools must see the buffers.";
  count_to(1 << 20);
  const int before = host_buffers;
  for (const int count : {1000, 1 << 22}) EXPECT_EQ(count_to(count), count);
  EXPECT_GT(before, 0);
  EXPECT_EQ(host_buffers, before) << "They must be reused, whatever the length.";

  Kokkos::finalize();
  EXPECT_TRUE(live.empty());
  EXPECT_EQ(in_last_hook, 7);
  for (const auto& each : std::vector<std::function<void()>>{call, ordinary, blas})
    EXPECT_TRUE(refuses<std::logic_error>(each, {"Kokkos::finalize"}));
}

}  // namespace
