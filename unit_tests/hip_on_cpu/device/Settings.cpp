#include "Settings.hpp"

#include <cxxabi.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace HipOnCpu {

namespace {

unsigned number_in(const char* variable, unsigned otherwise) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): read once.
  if (!text || !*text) return otherwise;
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text, text + std::strlen(text), value);
  if (error == std::errc{} && !*end) return value;
  std::fprintf(stderr, "hip-on-cpu: %s is \"%s\", which is not a whole number\n", variable, text);
  std::abort();
}

}  // namespace

const Settings& settings() {
  static const Settings all{number_in("HIP_ON_CPU_SEED", 0),
                            number_in("HIP_ON_CPU_INTEGRATED", 0) != 0,
                            number_in("HIP_ON_CPU_PATIENCE", 60)};
  return all;
}

void report(const std::string& fault, const char* kernel) {
  std::fprintf(stderr, "hip-on-cpu: %s\n", fault.c_str());
  if (kernel) {
    const char* readable = abi::__cxa_demangle(kernel, nullptr, nullptr, nullptr);
    std::fprintf(stderr, "  in %s\n", readable ? readable : kernel);
  }
  std::fprintf(stderr, "  with HIP_ON_CPU_SEED=%u HIP_ON_CPU_INTEGRATED=%d\n", settings().seed,
               int{settings().integrated});
  std::abort();
}

}  // namespace HipOnCpu
