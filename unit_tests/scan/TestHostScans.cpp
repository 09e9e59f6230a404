#include <ReduceX/algorithm/scan/host/BatchScan.hpp>
#include <ReduceX/algorithm/segmented/OnHost.hpp>
#include <ReduceX/backend/host/BatchKernel.hpp>

#include "ScanInputs.hpp"
#include "support/FloatingPointModes.hpp"
#include "support/InstructionSets.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

template <class T>
std::vector<T> scan(const std::vector<T>& terms, std::size_t batch, InstructionSet set) {
  std::vector<T> prefixes(terms.size() + Host::max_batch);
  Scan::Exact<T> sum;
  for (std::size_t first = 0; first < terms.size(); first += batch) {
    T some[Host::max_batch];
    const std::size_t count = std::min(batch, terms.size() - first);
    std::copy_n(&terms[first], count, some);
    Scan::scan_batch<T>(sum, some, count, &prefixes[first], /*carries=*/true, set);
  }
  prefixes.resize(terms.size());
  return prefixes;
}

template <class T>
std::vector<T> sum_segments(const std::vector<int>& offsets, const std::vector<T>& terms,
                            InstructionSet set) {
  std::vector<T> sums(offsets.size() - 1, 7);
  const Segmented::Segments segments{sums.size(), {offsets.data(), false}, 0, terms.size()};
  const Segmented::ArrayProblem<T> problem{{segments, sums.data(), 1}, terms.data(), 1};
  const auto unordered = [](const Host::ChunkWork& work) { work(2), work(0), work(1); };
  Segmented::run_job(segments, Segmented::TermWork(problem, set), {3, unordered});
  return sums;
}

template <class T>
void check_every_set() {
  auto inputs = hard_scans<T>(1025);
  for (const auto& input : scan_inputs<T>(9000)) inputs.push_back(input);
  std::vector<T> terms, sums;
  std::vector<int> lengths;
  for (const auto& input : inputs) {
    terms.insert(terms.end(), input.terms.begin(), input.terms.end());
    sums.push_back(input.prefixes.back());
    lengths.push_back(static_cast<int>(input.terms.size()));
  }
  for (const InstructionSet set : runnable_sets()) {
    for (const bool odd : {false, true}) {
      const auto in_mode = [odd](const auto& work) {
        const FloatingPointMode mode(odd ? FE_UPWARD : FE_TONEAREST, odd);
        return work();
      };
      for (const auto& input : inputs) {
        EXPECT_TRUE(
            same_bits(in_mode([&] { return scan(input.terms, odd ? 3 : Host::max_batch, set); }),
                      input.inclusive()))
            << input.name << ", " << name_of(set) << ", odd mode: " << odd;
      }
      EXPECT_TRUE(
          same_bits(in_mode([&] { return sum_segments(offsets_of(lengths), terms, set); }), sums))
          << name_of(set);
    }
  }
}

TEST(HostScans, EveryInstructionSetInAnyFloatingPointMode) {
  check_every_set<float>();
  check_every_set<double>();
}

TEST(HostScans, TheVectorKernelSettlesOrdinaryAndWideData) {
  const auto kernel =
      REDUCEX_IMPL_KERNEL(Host::best_instruction_set(), Host::scan_in_vectors, double);
  double prefixes[Host::max_batch];
  Host::Start narrow{0x1p30, 0x1p-60, 31, -60}, wide{0x1.8p900, 0, 901, -900};
  EXPECT_EQ(kernel(random_terms<double>(Host::max_batch, -10, 9, 1).data(), Host::max_batch, narrow,
                   prefixes),
            Host::PrefixOutcome::exact);
  EXPECT_EQ(kernel(random_terms<double>(Host::max_batch, -900, 880, 1).data(), Host::max_batch,
                   wide, prefixes),
            Host::PrefixOutcome::proven);
}

}  // namespace
