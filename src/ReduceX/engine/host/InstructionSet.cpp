#include <ReduceX/engine/host/InstructionSet.hpp>

namespace ReduceX::Impl::Host {

InstructionSet best_instruction_set() {
  static const InstructionSet best = [] {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      return InstructionSet::avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
      return InstructionSet::avx2;
#endif
    return InstructionSet::baseline;
  }();
  return best;
}

const char* name_of(InstructionSet set) {
  constexpr const char* names[] = {"baseline", "avx2", "avx512"};
  return names[static_cast<int>(set)];
}

}  // namespace ReduceX::Impl::Host
