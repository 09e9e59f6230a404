#include <algorithm>

#include "GpuKernel.hpp"

namespace ReduceX::Trace {

namespace {

class GpuMemory final : public Memory {
 public:
  explicit GpuMemory(int device) : m_device(device) {
    Properties properties{};
    REDUCEX_IMPL_CALL(GetDeviceProperties, &properties, device);
    int resident = 0;
    REDUCEX_IMPL_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, &resident, kernel(), block_size,
                      0);
    m_resident = static_cast<std::size_t>(resident) * properties.multiProcessorCount;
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

  bool copy_start(void* to, const void* start, std::size_t bytes) override {
    // Where the driver does not tell the size, a failed copy is better than a View that is missed.
    if (const std::size_t size = allocated_at(start); size != 0 && size < bytes) return false;
    REDUCEX_IMPL_CALL(Memcpy, to, start, bytes, REDUCEX_IMPL_API(MemcpyDefault));
    return true;
  }

  void read(std::vector<Reading>& readings, const Targets& targets,
            std::uint64_t edition) override {
    const OnDevice on_device(m_device);
    if (std::exchange(m_edition, edition) != edition) m_targets.upload(targets.all, targets.count);
    if (!std::equal(readings.begin(), readings.end(), m_planned.begin(), m_planned.end(),
                    [](const Reading& a, const Reading& b) {
                      return a.data == b.data && a.bytes == b.bytes;
                    }))
      plan(readings);

    const Stretch* stretches = m_stretches.data();
    Targets on_gpu = targets;
    on_gpu.all = m_targets.data();
    WordSums* sums = m_sums.data();
    void* arguments[] = {static_cast<void*>(&stretches), &on_gpu, static_cast<void*>(&sums)};
    const dim3 blocks(static_cast<unsigned>(m_owners.size()));
    REDUCEX_IMPL_CALL(LaunchKernel, kernel(), blocks, dim3(block_size), arguments, 0, nullptr);
    REDUCEX_IMPL_CALL(StreamSynchronize, nullptr);
    for (const std::size_t owner : m_owners) readings[owner].sums += *sums++;
  }

 private:
  static const void* kernel() { return reinterpret_cast<const void*>(&read_stretches); }

  /// The host adds up the blocks' sums, so there are no more blocks than run at once, unless each
  /// has half a megabyte. Most kernels find the same allocations as the last, and keep its plan.
  void plan(const std::vector<Reading>& readings) {
    std::uint64_t all_pairs = 0;
    for (const Reading& reading : readings) all_pairs += reading.bytes / sizeof(WordPair);
    constexpr std::uint64_t round = std::uint64_t{unroll} * block_size;
    const std::uint64_t blocks = m_resident - std::min(readings.size(), m_resident / 2);
    const std::uint64_t longest = std::clamp(all_pairs / blocks + 1, 2 * round, 32 * round);

    m_plan.clear();
    m_owners.clear();
    for (std::size_t owner = 0; owner < readings.size(); ++owner) {
      const Reading& reading = readings[owner];
      const std::uint64_t pairs = reading.bytes / sizeof(WordPair);
      const std::uint64_t length = Impl::round_up(pairs / (pairs / longest + 1) + 1, round);
      for (std::uint64_t first = 0; first == 0 || first < pairs; first += length) {
        m_plan.push_back({reading.data, reading.bytes, first, std::min(first + length, pairs)});
        m_owners.push_back(owner);
      }
    }
    m_stretches.upload(m_plan.data(), m_plan.size());
    m_sums.reserve(m_plan.size());
    m_planned = readings;
  }

  int m_device;
  std::size_t m_resident = 0;
  Buffer<Target, false> m_targets;
  std::uint64_t m_edition = 0;
  std::vector<Reading> m_planned;
  std::vector<Stretch> m_plan;
  std::vector<std::size_t> m_owners;  ///< Which Reading each block adds to.
  Buffer<Stretch, false> m_stretches;
  Buffer<WordSums, true> m_sums;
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
