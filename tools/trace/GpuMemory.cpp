// The same source for CUDA and for HIP. It uses their runtimes, and nothing of Kokkos's.

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define REDUCEX_IMPL_API(name) hip##name
#else
#include <cuda.h>
#include <cuda_runtime.h>
#define REDUCEX_IMPL_API(name) cuda##name
#endif

#include <algorithm>
#include <stdexcept>
#include <string>

#include "GpuKernel.hpp"
#include "Memory.hpp"

#define REDUCEX_IMPL_CALL(name, ...) check(REDUCEX_IMPL_API(name)(__VA_ARGS__), #name)

namespace ReduceX::Trace {

namespace {

void check(REDUCEX_IMPL_API(Error_t) status, const char* call) {
  if (status == REDUCEX_IMPL_API(Success)) return;
  throw std::runtime_error(std::string(gpu_space_prefix()) + "'s " + call +
                           " failed: " + REDUCEX_IMPL_API(GetErrorString)(status));
}

#ifdef __HIP__
constexpr const char* space_prefix = "HIP";
using Properties = hipDeviceProp_t;

/// The size of the driver's allocation that begins at `start`, or 0.
std::size_t allocated_at(const void* start) {
  void* base = nullptr;
  std::size_t bytes = 0;
  if (hipMemGetAddressRange(&base, &bytes, const_cast<void*>(start)) != hipSuccess)
    static_cast<void>(hipGetLastError());
  return base == start ? bytes : 0;
}

void allocate_pinned(void** pointer, std::size_t bytes) {
  REDUCEX_IMPL_CALL(HostMalloc, pointer, bytes, hipHostMallocMapped | hipHostMallocCoherent);
}
#else
constexpr const char* space_prefix = "Cuda";
using Properties = cudaDeviceProp;

std::size_t allocated_at(const void* start) {
  const auto address = reinterpret_cast<CUdeviceptr>(start);
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  return cuMemGetAddressRange(&base, &bytes, address) == CUDA_SUCCESS && base == address ? bytes
                                                                                         : 0;
}

void allocate_pinned(void** pointer, std::size_t bytes) {
  REDUCEX_IMPL_CALL(HostAlloc, pointer, bytes, cudaHostAllocMapped);
}
#endif

/// Makes a device the current one for a while.
class OnDevice {
 public:
  explicit OnDevice(int device) : m_moves(device != m_before) {
    if (m_moves) REDUCEX_IMPL_CALL(SetDevice, device);
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  // If this fails, the device is lost, and so does the next call.
  ~OnDevice() {
    if (m_moves) static_cast<void>(REDUCEX_IMPL_API(SetDevice)(m_before));
  }

 private:
  int m_before = current_gpu();
  bool m_moves;
};

/// Its buffers last as long as the process.
class GpuMemory final : public Memory {
 public:
  explicit GpuMemory(int device) : m_device(device) {
    Properties properties{};
    REDUCEX_IMPL_CALL(GetDeviceProperties, &properties, device);
    int resident = 0;
    REDUCEX_IMPL_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, &resident, kernel(), block_size,
                      0);
    m_blocks = std::max(static_cast<unsigned>(resident * properties.multiProcessorCount),
                        2 * Batch::capacity);
    void* pinned = nullptr;
    allocate_pinned(&pinned, m_blocks * sizeof(WordSums));
    m_batch.of_block = static_cast<WordSums*>(pinned);
  }

  std::size_t room(const void* start, std::size_t size) override {
    // Any other size would be that of a pool, in which a neighbour can follow at once.
    const std::size_t bytes = allocated_at(start);
    return bytes == size + largest_header || bytes == size + largest_header / 2 ? bytes : size;
  }

  void fill(void* start, std::size_t bytes) override {
    REDUCEX_IMPL_CALL(MemsetAsync, start, fill_byte, bytes, nullptr);
    REDUCEX_IMPL_CALL(StreamSynchronize, nullptr);
  }

  void copy_to_host(void* to, const void* from, std::size_t bytes) override {
    REDUCEX_IMPL_CALL(Memcpy, to, from, bytes, REDUCEX_IMPL_API(MemcpyDefault));
  }

  void read(std::vector<Reading>& readings, const Targets& targets,
            std::uint64_t edition) override {
    const OnDevice on_device(m_device);
    if (edition != m_edition) upload(targets);
    m_edition = edition;
    for (std::size_t first = 0; first < readings.size(); first += Batch::capacity)
      read(&readings[first],
           static_cast<unsigned>(std::min<std::size_t>(readings.size() - first, Batch::capacity)));
  }

 private:
  static const void* kernel() { return reinterpret_cast<const void*>(&read_batch); }

  void upload(const Targets& targets) {
    const std::size_t bytes = targets.count * sizeof(Target);
    if (bytes > m_target_bytes) {
      REDUCEX_IMPL_CALL(Free, m_targets);
      m_target_bytes = 2 * bytes;
      REDUCEX_IMPL_CALL(Malloc, &m_targets, m_target_bytes);
    }
    REDUCEX_IMPL_CALL(MemcpyAsync, m_targets, targets.all, bytes, REDUCEX_IMPL_API(MemcpyDefault),
                      nullptr);
    m_batch.targets = targets;
    m_batch.targets.all = static_cast<const Target*>(m_targets);
  }

  void read(Reading* readings, unsigned count) {
    // The stretches are equal, and so few that all blocks run at once.
    std::uint64_t pairs = 0;
    for (unsigned i = 0; i < count; ++i) pairs += readings[i].bytes / sizeof(WordPair);
    const std::uint64_t stretch = Impl::round_up(pairs / (m_blocks - count) + 1, 4 * block_size);
    const auto blocks_of = [&](const Reading& reading) {
      return static_cast<unsigned>(reading.bytes / sizeof(WordPair) / stretch) + 1;
    };
    m_batch.pairs_per_block = stretch;
    m_batch.count = count;
    unsigned blocks = 0;
    for (unsigned i = 0; i < count; blocks += blocks_of(readings[i++])) {
      m_batch.first_block[i] = blocks;
      m_batch.data[i] = readings[i].data;
      m_batch.bytes[i] = readings[i].bytes;
    }
    void* arguments[] = {&m_batch};
    REDUCEX_IMPL_CALL(LaunchKernel, kernel(), dim3(blocks), dim3(block_size), arguments, 0,
                      nullptr);
    REDUCEX_IMPL_CALL(StreamSynchronize, nullptr);
    const WordSums* sums = m_batch.of_block;
    for (unsigned i = 0; i < count; ++i) {
      for (unsigned left = blocks_of(readings[i]); left != 0; --left) readings[i].sums += *sums++;
    }
  }

  int m_device;
  unsigned m_blocks = 0;
  Batch m_batch{};
  void* m_targets = nullptr;
  std::size_t m_target_bytes = 0;
  std::uint64_t m_edition = 0;
};

}  // namespace

const char* gpu_space_prefix() { return space_prefix; }

int current_gpu() {
  int device = 0;
  REDUCEX_IMPL_CALL(GetDevice, &device);
  return device;
}

std::unique_ptr<Memory> gpu_memory(int device) { return std::make_unique<GpuMemory>(device); }

}  // namespace ReduceX::Trace
