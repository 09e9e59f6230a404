#include "Vendor.hpp"

#include "Data.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#include <cub/device/device_reduce.cuh>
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

template std::vector<Contender> vendor_sums(const float*, std::size_t, float, double);
template std::vector<Contender> vendor_sums(const double*, std::size_t, double, double);

}  // namespace Perf
