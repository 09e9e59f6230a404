#include "Vendor.hpp"

#include "Data.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#define PERF_VENDOR_LIBRARY "CUB"
#elif defined(KOKKOS_ENABLE_HIP) && __has_include(<rocprim/rocprim.hpp>)
#include <rocprim/rocprim.hpp>
#define PERF_VENDOR_LIBRARY "rocPRIM"
#endif

namespace Perf {

#ifdef REDUCEX_IMPL_HAS_GPU

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using ReduceX::Impl::Gpu::Vendor;

void check(REDUCEX_IMPL_API(Error_t) status) {
  if (status != REDUCEX_IMPL_API(Success))
    throw std::runtime_error(REDUCEX_IMPL_API(GetErrorString)(status));
}

auto default_stream() {
  return static_cast<REDUCEX_IMPL_API(Stream_t)>(Vendor::stream_of(Space()));
}

__global__ void do_nothing() {}

#ifdef PERF_VENDOR_LIBRARY
template <class T>
void plain_sum(void* scratch, std::size_t& bytes, const T* terms, T* sum, std::size_t size,
               REDUCEX_IMPL_API(Stream_t) stream) {
#ifdef KOKKOS_ENABLE_CUDA
  check(cub::DeviceReduce::Sum(scratch, bytes, terms, sum, static_cast<int>(size), stream));
#else
  check(rocprim::reduce(scratch, bytes, terms, sum, size, rocprim::plus<T>(), stream));
#endif
}

/// `call(scratch, bytes, stream)` only sets `bytes` if there is no scratch.
template <class Call>
VendorCall with_scratch(const Call& call) {
  const auto stream = default_stream();
  std::size_t bytes = 0;
  check(call(nullptr, bytes, stream));
  const Array<Space, char> scratch("scratch", bytes + 1);
  return {PERF_VENDOR_LIBRARY, [=] {
            std::size_t room = bytes;
            check(call(scratch.data(), room, stream));
          }};
}
#endif

}  // namespace

std::optional<Contender> empty_launch() {
  return Contender{"empty kernel",
                   [stream = default_stream()] {
                     do_nothing<<<1, 1, 0, stream>>>();
                     check(REDUCEX_IMPL_API(StreamSynchronize)(stream));
                   },
                   [] { return REDUCEX_IMPL_API(GetLastError)() == REDUCEX_IMPL_API(Success); }};
}

std::string driver_version() {
  int version = 0;
  check(REDUCEX_IMPL_API(DriverGetVersion)(&version));
  return REDUCEX_IMPL_API_NAME " " + std::to_string(version);
}

#else

std::optional<Contender> empty_launch() { return std::nullopt; }
std::string driver_version() { return "none"; }

#endif

template <class T>
std::vector<Contender> vendor_sums([[maybe_unused]] const T* terms,
                                   [[maybe_unused]] std::size_t size, [[maybe_unused]] T expected,
                                   [[maybe_unused]] double allowance) {
  std::vector<Contender> sums;
#ifdef PERF_VENDOR_LIBRARY
  const auto stream = default_stream();
  const Kokkos::View<T, Kokkos::SharedHostPinnedSpace> pinned("sum");
  const auto add = [&](const char* name, const auto& launch) {
    sums.push_back(contender(name, expected, allowance, [=](T& sum) {
      launch();
      check(REDUCEX_IMPL_API(StreamSynchronize)(stream));
      sum = std::exchange(pinned(), std::numeric_limits<T>::quiet_NaN());
    }));
  };
  std::size_t bytes = 0;
  plain_sum<T>(nullptr, bytes, terms, pinned.data(), size, stream);
  const Array<Space, char> scratch("scratch", bytes);
  add(PERF_VENDOR_LIBRARY, [=] {
    std::size_t room = bytes;
    plain_sum(scratch.data(), room, terms, pinned.data(), size, stream);
  });
#if defined(KOKKOS_ENABLE_CUDA) && CUB_VERSION >= 300100
  // This form allocates from the stream's pool, which by default gives memory back at each wait.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = ~std::uint64_t{0};
  check(cudaDeviceGetDefaultMemPool(&pool, Space().cuda_device()));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
  add("CUB gpu_to_gpu", [=] {
    const auto needs = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
    check(cub::DeviceReduce::Sum(terms, pinned.data(), static_cast<int>(size),
                                 cuda::std::execution::env{cuda::stream_ref(stream), needs}));
  });
#endif
#endif
  return sums;
}

template <class T>
std::optional<VendorCall> vendor_inclusive_sum([[maybe_unused]] const T* terms,
                                               [[maybe_unused]] T* prefixes,
                                               [[maybe_unused]] std::size_t size) {
#ifdef PERF_VENDOR_LIBRARY
  return with_scratch([=](void* scratch, std::size_t& bytes, auto stream) {
#ifdef KOKKOS_ENABLE_CUDA
    return cub::DeviceScan::InclusiveSum(scratch, bytes, terms, prefixes, static_cast<int>(size),
                                         stream);
#else
    return rocprim::inclusive_scan(scratch, bytes, terms, prefixes, size, rocprim::plus<T>(),
                                   stream);
#endif
  });
#else
  return std::nullopt;
#endif
}

template <class T>
std::optional<VendorCall> vendor_segmented_sum([[maybe_unused]] const int* offsets,
                                               [[maybe_unused]] const T* terms,
                                               [[maybe_unused]] T* sums,
                                               [[maybe_unused]] std::size_t segments) {
#ifdef PERF_VENDOR_LIBRARY
  return with_scratch([=](void* scratch, std::size_t& bytes, auto stream) {
#ifdef KOKKOS_ENABLE_CUDA
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, terms, sums, static_cast<int>(segments),
                                           offsets, offsets + 1, stream);
#else
    return rocprim::segmented_reduce(scratch, bytes, terms, sums, static_cast<unsigned>(segments),
                                     offsets, offsets + 1, rocprim::plus<T>(), T{0}, stream);
#endif
  });
#else
  return std::nullopt;
#endif
}

template std::optional<VendorCall> vendor_inclusive_sum(const float*, float*, std::size_t);
template std::optional<VendorCall> vendor_inclusive_sum(const double*, double*, std::size_t);
template std::optional<VendorCall> vendor_segmented_sum(const int*, const float*, float*,
                                                        std::size_t);
template std::optional<VendorCall> vendor_segmented_sum(const int*, const double*, double*,
                                                        std::size_t);
template std::vector<Contender> vendor_sums(const float*, std::size_t, float, double);
template std::vector<Contender> vendor_sums(const double*, std::size_t, double, double);

}  // namespace Perf
