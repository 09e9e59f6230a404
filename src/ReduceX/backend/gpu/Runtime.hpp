#pragma once

#include <cstddef>
#include <string>

namespace ReduceX::Impl::Gpu {

using Stream = void*;
using Event = void*;
using Kernel = const void*;

struct DeviceProperties {
  std::string name;
  int multiprocessors;
  int threads_per_multiprocessor;
  int warp_size;
  std::size_t shared_per_block;  ///< The most that a kernel can ask for.
  std::size_t shared_per_multiprocessor;
  bool integrated;  ///< The host can read the device's memory in place.
  /// The vendor's own name, where `name` says more. Tuning entries under either apply.
  std::string short_name = {};
};

struct KernelProperties {
  int max_block_size;
  std::size_t max_dynamic_shared;
};

enum class Memory { device, pinned, unified };

/// The host side of the vendor layer, for one device. Every failure throws std::runtime_error.
class Runtime {
 public:
  virtual ~Runtime() = default;

  virtual DeviceProperties properties() = 0;
  /// Makes this the calling thread's device, which all that follows needs.
  virtual void activate() = 0;

  /// Also lets the kernel have all the dynamic shared memory that the result states.
  virtual KernelProperties prepare(Kernel kernel) = 0;
  virtual int blocks_per_multiprocessor(Kernel kernel, int block_size, std::size_t shared) = 0;
  virtual void launch(Kernel kernel, unsigned grid, unsigned block_size, std::size_t shared,
                      Stream stream, void** arguments) = 0;

  /// Pinned and unified memory are coherent: the host sees a running kernel's stores.
  virtual void* allocate(Memory memory, std::size_t bytes) = 0;
  virtual void free(Memory memory, void* pointer, std::size_t bytes) = 0;
  /// False for ordinary host memory, unless this device can reach that too.
  virtual bool can_write(const void* pointer) = 0;
  virtual void zero(void* pointer, std::size_t bytes, Stream stream) = 0;
  /// To or from the device, ordered in the stream. The host's side is pinned.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual void synchronize(Stream stream) = 0;
  virtual bool is_idle(Stream stream) = 0;
  virtual bool is_capturing(Stream stream) = 0;
  /// Whether the host may now go on before a kernel has ended, and may spin until then.
  virtual bool allows_early_return() = 0;

  virtual Event create_event(bool timed) = 0;
  virtual void destroy_event(Event event) = 0;
  virtual void record(Event event, Stream stream) = 0;
  virtual bool has_happened(Event event) = 0;
  virtual double microseconds_between(Event start, Event stop) = 0;
  virtual void wait_on_host(Event event) = 0;
  virtual void wait_in_stream(Event event, Stream stream) = 0;
};

}  // namespace ReduceX::Impl::Gpu
