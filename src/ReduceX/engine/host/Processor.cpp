#include <ReduceX/engine/host/Processor.hpp>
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

}  // namespace ReduceX::Impl::Host
