// This must not link: the emulator has neither this intrinsic nor this call.

#include <hip/hip_runtime.h>

__global__ void sleep_a_little() { __builtin_amdgcn_s_sleep(1); }

int main() {
  sleep_a_little<<<1, 1>>>();
  hipGraph_t graph = nullptr;
  return hipGraphCreate(&graph, 0);
}
