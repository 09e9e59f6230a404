#include <utility>

#include "Runtime.hpp"

namespace {
thread_local hipError_t last_error = hipSuccess;
}

hipError_t HipOnCpu::fail(hipError_t error) { return last_error = error; }

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }

const char* hipGetErrorString(hipError_t error) {
  for (const auto& [known, name] : {std::pair<hipError_t, const char*>{hipSuccess, "no error"},
                                    {hipErrorInvalidValue, "invalid argument"},
                                    {hipErrorOutOfMemory, "out of memory"},
                                    {hipErrorInvalidDevice, "invalid device ordinal"},
                                    {hipErrorInvalidHandle, "invalid resource handle"},
                                    {hipErrorNotReady, "device not ready"}}) {
    if (known == error) return name;
  }
  return "an error that the emulator never gives";
}
