#pragma once

// All of the sweep that runs kernels, on the default execution space.

#include <ReduceX/tuning/Hints.hpp>

#include "support/Timing.hpp"

namespace Sweep {

/// One kernel over one input.
struct Workload {
  std::uint64_t bytes;                     ///< That it must read.
  std::vector<Perf::Contender> baselines;  ///< Untuned Kokkos first.
  std::function<Perf::Contender(const ReduceX::Hints&)> tuned;
};

Workload make_workload(const std::string& kernel, const std::string& type, std::uint64_t size);

/// Reads `bytes`, more than any cache holds, and does next to nothing else.
Perf::Contender make_reader(std::uint64_t& bytes);

struct Machine {
  std::string space, device, driver, kokkos_version, kokkos_configuration;
  int concurrency;
};

bool runs_on_gpu();
/// After Kokkos::initialize.
Machine describe_machine();

/// Runs `action` between Kokkos::initialize and finalize, with no tuning file.
void with_kokkos(const std::function<void()>& action);

}  // namespace Sweep
