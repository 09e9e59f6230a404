#pragma once

#include <ReduceX/backend/host/Processor.hpp>
#include <vector>

namespace Testing {

using ReduceX::Impl::Host::InstructionSet;

inline std::vector<InstructionSet> runnable_sets() {
  std::vector<InstructionSet> sets;
  for (const auto set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    if (set <= ReduceX::Impl::Host::best_instruction_set()) sets.push_back(set);
  }
  return sets;
}

}  // namespace Testing
