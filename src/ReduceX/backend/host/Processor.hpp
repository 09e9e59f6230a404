#pragma once

#include <string>

namespace ReduceX::Impl::Host {

/// The processor's model, or "CPU" where the system does not tell.
const std::string& processor_name();

/// Vector kernels are compiled for each of these, and chosen at run time. Each includes the ones
/// before it. Only x86-64 has more than the first.
enum class InstructionSet { baseline, avx2, avx512 };

/// The last one that this processor can run.
InstructionSet best_instruction_set();
const char* name_of(InstructionSet set);

/// Specialised by the file that is compiled for `Set`.
template <class Kernels, InstructionSet Set>
const Kernels& compiled_kernels();

template <class Kernels>
const Kernels& kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return compiled_kernels<Kernels, InstructionSet::avx512>();
  if (set == InstructionSet::avx2) return compiled_kernels<Kernels, InstructionSet::avx2>();
#endif
  return compiled_kernels<Kernels, InstructionSet::baseline>();
}

}  // namespace ReduceX::Impl::Host

#define REDUCEX_IMPL_DECLARE_VARIANTS(Kernels)                          \
  template <>                                                           \
  const Kernels& compiled_kernels<Kernels, InstructionSet::baseline>(); \
  template <>                                                           \
  const Kernels& compiled_kernels<Kernels, InstructionSet::avx2>();     \
  template <>                                                           \
  const Kernels& compiled_kernels<Kernels, InstructionSet::avx512>()
