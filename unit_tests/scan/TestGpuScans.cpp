// The real kernels of scans and segmented sums, on host threads.

#include <ReduceX/algorithm/scan/OnGpu.hpp>
#include <ReduceX/algorithm/segmented/OnGpu.hpp>
#include <ReduceX/algorithm/segmented/Problems.hpp>
#include <ReduceX/call/Domain.hpp>

#include "ScanInputs.hpp"
#include "engine/gpu/StandIn.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

const Gpu::DeviceProperties small{"small", 1, 64, 4, 65536, 65536, false};

template <class T, class F>
void scan(Gpu::Context& context, int threads, std::uint64_t count, const F& functor, T* total) {
  const SpaceDefaults defaults(Backend::cuda);
  ReduceX::Hints hints;
  hints.block_size = threads;
  const Request request{{"scan"}, defaults, hints, ReduceX::Kind::scan, 1, count, sizeof(T)};
  Scan::on_gpu<StandInDevice<false>, void, T>({context, nullptr, request},
                                              Domain<long, long, 1, true>{{0}, {count}, count},
                                              functor, false, Output<Kokkos::HostSpace>{total});
}

template <class T>
struct InPlace {
  T* values;
  void operator()(long i, T& sum, bool final) const { final ? values[i] = sum : sum = values[i]; }
};

template <class Problem>
bool sum_segments(Gpu::Context& context, const Problem& problem) {
  return !Segmented::on_gpu<StandInDevice<true>, void>({context, nullptr, Caller{"sum"}}, problem,
                                                       8);
}

template <class T>
void check(Gpu::Context& context, int threads, const ScanInput<T>& input) {
  std::vector<T> values = input.terms;
  T total = 7;
  scan(context, threads, values.size(), InPlace<T>{values.data()}, &total);
  EXPECT_TRUE(same_bits(values, input.exclusive())) << input.name;
  EXPECT_TRUE(same_bits(total, input.prefixes.back())) << input.name;
}

TEST(StandInScans, EveryKindOfDataOnOneWorkspace) {
  Gpu::Context context(std::make_unique<StandInRuntime>(small));
  for (const auto& input : scan_inputs<double>(1300)) check(context, 8, input);
  for (const auto& input : scan_inputs<float>(700)) check(context, 4, input);
}

TEST(StandInScans, WarpsOf32And64) {
  const auto input = scan_inputs<double>(2500, {"one tiny term"})[0];
  for (const auto& device : {h100, mi300x}) {
    Gpu::Context context(std::make_unique<StandInRuntime>(device));
    check(context, 64, input);
  }
}

/// The bytes that `call(context)` allocates, which runs no kernel.
template <class Call>
std::size_t bytes_of(const Call& call) {
  Gpu::Context context(std::make_unique<StandInRuntime>(h100));
  auto& runtime = static_cast<StandInRuntime&>(context.runtime());
  runtime.runs_kernels = false;
  call(context);
  return runtime.live_bytes();
}

template <class T>
void check_memory(std::uint64_t count) {
  const std::size_t allowed = std::max<std::size_t>(1000000, count * sizeof(T) / 50);
  const Segmented::ArrayProblem<T> segments{{{count / 16, {}, 0, count}, nullptr, 1}, nullptr, 1};
  EXPECT_LT(bytes_of([&](Gpu::Context& gpu) { scan<T>(gpu, 256, count, InPlace<T>{}, nullptr); }),
            allowed)
      << count;
  EXPECT_LT(bytes_of([&](Gpu::Context& gpu) { sum_segments(gpu, segments); }), allowed) << count;
}

TEST(StandInScans, ExtraMemoryIsUnderTwoPercentOrOneMegabyte) {
  for (std::uint64_t count = 1 << 20; count < 1 << 27; count += count / 7) {
    check_memory<float>(count);
    check_memory<double>(count);
  }
}

TEST(StandInSegments, FromAnArrayAndFromAFunctor) {
  Gpu::Context context(std::make_unique<StandInRuntime>(small));
  const auto offsets = offsets_of({0, 3, 192, 193, 0, 17000, 9, 4097, 20, 20, 1});
  for (const auto& input : scan_inputs<double>(static_cast<std::size_t>(offsets.back()),
                                               {"ordinary", "cancellation"})) {
    const std::vector<double>& terms = input.terms;
    std::vector<double> sums(offsets.size() - 1);
    const Segmented::SegmentSums<double> where{
        {sums.size(), {offsets.data(), false}, 0, terms.size()}, sums.data(), 1};
    const auto run = [&](const auto& problem) {
      std::fill(sums.begin(), sums.end(), 7);
      EXPECT_TRUE(sum_segments(context, problem));
      EXPECT_TRUE(same_bits(sums, reference_segments(offsets, terms)));
    };
    const auto functor = [&](std::size_t i, double& sum) { sum = terms[i]; };
    run(Segmented::ArrayProblem<double>{where, terms.data(), 1});
    run(Segmented::FunctorProblem<decltype(functor), std::size_t, double>{where, functor});
  }
}

}  // namespace
