#include <ReduceX/backend/host/Processor.hpp>
#include <fstream>

namespace ReduceX::Impl::Host {

const std::string& processor_name() {
  // Never destroyed: a static destructor may reduce.
  static const auto* const name = new std::string([] {
    std::ifstream description("/proc/cpuinfo");
    for (std::string line; std::getline(description, line);) {
      const std::size_t colon = line.find(": ");
      if (line.rfind("model name", 0) == 0 && colon != std::string::npos)
        return line.substr(colon + 2);
    }
    return std::string("CPU");
  }());
  return *name;
}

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
