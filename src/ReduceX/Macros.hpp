#pragma once

// Function annotations for the headers that do not include Kokkos.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#if defined(__CUDACC__) || defined(__HIP__)
#define REDUCEX_IMPL_HOST_DEVICE __host__ __device__
#define REDUCEX_IMPL_DEVICE __device__ inline __attribute__((always_inline))
#define REDUCEX_IMPL_DEVICE_CALL __device__ __attribute__((noinline))
#else
#define REDUCEX_IMPL_HOST_DEVICE
#define REDUCEX_IMPL_DEVICE inline
#define REDUCEX_IMPL_DEVICE_CALL
#endif

// Without optimisation, inlining only makes a host's code large and slow to compile.
#if defined(__OPTIMIZE__) || defined(__CUDACC__) || defined(__HIP__)
#define REDUCEX_IMPL_INLINED __attribute__((always_inline))
#else
#define REDUCEX_IMPL_INLINED
#endif
#define REDUCEX_IMPL_FUNCTION REDUCEX_IMPL_HOST_DEVICE inline
#define REDUCEX_IMPL_FORCEINLINE REDUCEX_IMPL_FUNCTION REDUCEX_IMPL_INLINED
// For a member that is seldom called, and so should not swell a user's kernel.
#define REDUCEX_IMPL_OUT_OF_LINE REDUCEX_IMPL_HOST_DEVICE __attribute__((noinline))

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define REDUCEX_IMPL_DEVICE_PASS 1
#define REDUCEX_IMPL_CALL_ON_HOST REDUCEX_IMPL_FORCEINLINE  // On a GPU, any call takes registers.
#define REDUCEX_IMPL_UNROLL _Pragma("unroll")
#define REDUCEX_IMPL_NO_UNROLL _Pragma("unroll 1")
#else
#define REDUCEX_IMPL_DEVICE_PASS 0
#define REDUCEX_IMPL_CALL_ON_HOST REDUCEX_IMPL_OUT_OF_LINE
#define REDUCEX_IMPL_UNROLL
#define REDUCEX_IMPL_NO_UNROLL
#endif

#define REDUCEX_IMPL_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)

// Stands before a template that calls a visitor of ours, which may be host-only or device-only.
// Never before one that calls a user's function: nvcc would drop a call that it cannot make.
#if defined(__NVCC__)
#define REDUCEX_IMPL_ANY_VISITOR _Pragma("nv_exec_check_disable")
#else
#define REDUCEX_IMPL_ANY_VISITOR
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE(function, ...) \
  template decltype(function<__VA_ARGS__>) function<__VA_ARGS__>

// Around a call of a user's functor, which may take a narrower index than its policy has.
#define REDUCEX_IMPL_MAY_NARROW \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"")
#define REDUCEX_IMPL_END_NARROW _Pragma("GCC diagnostic pop")
