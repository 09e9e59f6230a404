#pragma once

// A stand-in for the vendor layer. It runs the real kernels on host threads, one for each GPU
// thread, with relaxed atomics, so that CI and ThreadSanitizer see the whole GPU engine.

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <set>
#include <thread>

namespace Testing {

namespace Gpu = ReduceX::Impl::Gpu;

// From the vendors' data sheets.
inline const Gpu::DeviceProperties h100{"H100", 132, 2048, 32, 232448, 233472, false};
inline const Gpu::DeviceProperties mi250x{"MI250X", 110, 2048, 64, 65536, 65536, false};
inline const Gpu::DeviceProperties mi300a{"MI300A", 228, 2048, 64, 65536, 65536, true};
inline const Gpu::DeviceProperties mi300x{"MI300X", 304, 2048, 64, 65536, 65536, false};

/// A launch has ended when it returns, but an event happens only when its stream is waited for.
class StandInRuntime final : public Gpu::Runtime {
 public:
  explicit StandInRuntime(Gpu::DeviceProperties device) : m_device(std::move(device)) {}

  bool runs_kernels = true;
  bool has_failed = false;
  bool capturing = false, yields = false;
  /// How far a launch moves the events' clock.
  std::function<double(unsigned grid, unsigned block)> cost;
  std::atomic<int> launches = 0, allocations = 0, queries = 0, copies = 0, stream_waits = 0,
                   syncs = 0;
  std::size_t live_bytes() const;
  std::set<Gpu::Memory> live_kinds() const;

  Gpu::DeviceProperties properties() override { return m_device; }
  void activate() override {}
  Gpu::KernelProperties prepare(Gpu::Kernel /*kernel*/) override {
    return {1024, m_device.shared_per_block};
  }
  int blocks_per_multiprocessor(Gpu::Kernel kernel, int block_size, std::size_t shared) override;
  void launch(Gpu::Kernel kernel, unsigned grid, unsigned block_size, std::size_t shared,
              Gpu::Stream stream, void** arguments) override;
  void* allocate(Gpu::Memory memory, std::size_t bytes) override;
  void free(Gpu::Memory memory, void* pointer, std::size_t bytes) override;
  bool can_write(const void* /*pointer*/) override { return true; }
  void zero(void* pointer, std::size_t bytes, Gpu::Stream /*stream*/) override {
    std::memset(pointer, 0, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes, Gpu::Stream /*stream*/) override {
    ++copies;
    std::memcpy(to, from, bytes);
  }
  void synchronize(Gpu::Stream stream) override;
  bool is_idle(Gpu::Stream stream) override {
    synchronize(stream);
    return true;
  }
  bool is_capturing(Gpu::Stream /*stream*/) override { return capturing; }
  bool allows_early_return() override { return !yields; }
  Gpu::Event create_event(bool /*timed*/) override { return new double; }
  void destroy_event(Gpu::Event event) override { delete static_cast<double*>(event); }
  double microseconds_between(Gpu::Event start, Gpu::Event stop) override {
    return *static_cast<double*>(stop) - *static_cast<double*>(start);
  }
  void record(Gpu::Event event, Gpu::Stream stream) override;
  bool has_happened(Gpu::Event event) override;
  void wait_on_host(Gpu::Event event) override;
  void wait_in_stream(Gpu::Event /*event*/, Gpu::Stream /*stream*/) override { ++stream_waits; }

 private:
  Gpu::DeviceProperties m_device;
  double m_clock = 0;
  mutable std::mutex m_mutex;
  std::map<void*, std::pair<Gpu::Memory, std::size_t>> m_live;
  std::map<Gpu::Event, Gpu::Stream> m_pending;
};

/// Where the calling host thread is in its launch.
struct Place {
  unsigned thread, threads, block, blocks, warp_size;
  char* shared;
  std::array<std::uint64_t, 96>* team_shared;
};
const Place& place();
void block_barrier();
bool any_in_block(bool yes);
std::uint64_t vote_in_warp(bool yes);
/// The `lanes` from number `first` call this. Each gets the words of lane `from`.
void shuffle_in_lanes(std::uint32_t* words, std::size_t count, unsigned from, unsigned first,
                      unsigned lanes);
bool any_in_lanes(bool yes, unsigned first, unsigned lanes);

inline std::atomic<int> fences = 0, system_fences = 0;

/// With `HoldsResults`, every result counts as being in device memory.
template <bool HoldsResults>
struct StandInDevice {
  template <class MemorySpace>
  static constexpr bool holds = HoldsResults;

  template <class Bounds, class Body, class... Arguments>
  static Gpu::Kernel kernel_for() {
    return kernel_for<Body, Arguments...>(std::index_sequence_for<Arguments...>{});
  }
  template <class Body, class... Arguments, std::size_t... I>
  static Gpu::Kernel kernel_for(std::index_sequence<I...> /*each*/) {
    return reinterpret_cast<Gpu::Kernel>(
        +[](void** arguments) { Body::run(*static_cast<Arguments*>(arguments[I])...); });
  }

  static unsigned thread() { return place().thread; }
  static unsigned threads() { return place().threads; }
  static unsigned block() { return place().block; }
  static unsigned blocks() { return place().blocks; }
  static unsigned warp_size() { return place().warp_size; }
  static unsigned row() { return 0; }
  static unsigned rows() { return 1; }
  static char* shared() { return place().shared; }
  template <class T>
  static T& team_shared() {
    static_assert(sizeof(T) <= sizeof *place().team_shared);
    return *reinterpret_cast<T*>(place().team_shared);
  }
  static constexpr bool barrier_awaits_writes = true, has_large_shared = false;
  static void barrier() { block_barrier(); }
  static bool barrier_with_any(bool yes) { return any_in_block(yes); }
  static void pause() { std::this_thread::yield(); }
  using Mask = std::uint64_t;
  static Mask active() { return 0; }
  static void reconverge(Mask /*callers*/) {}
  static std::uint64_t vote(bool yes) { return vote_in_warp(yes); }
  static void lane_barrier(Mask /*callers*/ = 0) { vote_in_warp(false); }
  // ThreadSanitizer does not model fences. Updates of one variable order as much, and it sees them.
  static void device_fence() { ++fences; }
  static void system_fence() { ++fences, ++system_fences; }

  template <std::size_t Count>
  static void shuffle(std::uint32_t (&words)[Count], unsigned from, Mask callers) {
    shuffle_in_lanes(words, Count, from, __builtin_ctzll(callers), __builtin_popcountll(callers));
  }
  static bool is_whole_warp() { return false; }
  static bool any(bool yes, Mask callers) {
    return any_in_lanes(yes, __builtin_ctzll(callers), __builtin_popcountll(callers));
  }

  template <class T>
  static T load(T* from) {
    T value;
    __atomic_load(from, &value, __ATOMIC_RELAXED);
    return value;
  }
  template <class T>
  static void store(T* to, T value) {
    __atomic_store(to, &value, __ATOMIC_RELAXED);
  }
  static void load_two(std::uint64_t* from, std::uint64_t& a, std::uint64_t& b) {
    a = load(from), b = load(from + 1);
  }
  static void store_two(std::uint64_t* to, std::uint64_t a, std::uint64_t b) {
    store(to, a), store(to + 1, b);
  }
  static void store_for_host(std::uint64_t* to, std::uint64_t word) { store(to, word); }
  template <class T>
  static T exchange(T* to, T value) {
    return __atomic_exchange_n(to, value, __ATOMIC_RELAXED);
  }
  static unsigned count_up(unsigned* to, unsigned last) {
    for (unsigned seen = load(to);;) {
      const unsigned found = compare_exchange(to, seen, seen == last ? 0 : seen + 1);
      if (std::exchange(seen, found) == found) return seen;
    }
  }
  template <class T>
  static T compare_exchange(T* to, T expected, T value) {
    __atomic_compare_exchange(to, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
  }
  template <class T>
  static T add(T* to, T value) {
    T old = load(to);
    for (T sum = old + value;
         !__atomic_compare_exchange(to, &old, &sum, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
      sum = old + value;
    }
    return old;
  }
};

}  // namespace Testing
