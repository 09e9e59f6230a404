#pragma once

#include <ReduceX/Meta.hpp>
#include <ReduceX/backend/gpu/Runtime.hpp>
#include <cstdint>

namespace ReduceX::Impl::Gpu {

/// A stamped word: 32 bits of data under the call's number. It proves by itself that it is fresh,
/// so it needs no order with any other word.
REDUCEX_IMPL_FORCEINLINE std::uint64_t stamped_word(std::uint32_t stamp, std::uint32_t data) {
  return std::uint64_t{stamp} << 32 | data;
}
REDUCEX_IMPL_FORCEINLINE bool has_stamp(std::uint64_t word, std::uint32_t stamp) {
  return word >> 32 == stamp;
}

/// The buffers of one call at a time. They only grow.
class Workspace {
 public:
  enum Buffer {
    zeroed,          ///< The ticket, exact sums and replicas. Each call leaves it all zeros.
    plain,           ///< Partials and totals, written before they are read.
    kept,            ///< Accumulators too large for local memory, or a flag for each sum.
    functor,         ///< A functor too large for a kernel's arguments.
    functor_source,  ///< A pinned copy of that, which `upload` sends.
    results,         ///< Pinned memory for many results on their way to the host.
    stamped,         ///< Stamped partials. This and the rest never hold anything but stamped words.
    device_outbox,
    pinned_outbox,
    unified_outbox,
    buffer_count
  };

  Workspace(Runtime& runtime, std::uint32_t last_stamp) : m_runtime(runtime), m_stamp(last_stamp) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// At least `bytes`, zeroed when new.
  void* get(Buffer buffer, std::size_t bytes, Stream stream);

  /// Sends bytes to the start of `functor`. They may be reused when this returns.
  void* upload(const void* from, std::size_t bytes, Stream stream);

  /// A number that no stamped word has now. It is never 0, which new buffers hold.
  std::uint32_t next_stamp(Stream stream);

  /// Notes that work just put into `stream` uses the buffers.
  void mark_busy(Stream stream);
  void mark_idle() { m_busy = false; }
  bool is_busy_on(Stream stream) const { return m_busy && m_stream == stream; }
  /// Asks the device if need be.
  bool is_idle();
  /// Orders what `stream` gets next after the last use. A stream's handle can outlive the stream
  /// and be given to a new one, so even an equal handle proves no order.
  void continue_on(Stream stream);

 private:
  struct Allocation {
    void* pointer = nullptr;
    std::size_t bytes = 0;
  };

  void clear(Buffer buffer, Stream stream);

  Runtime& m_runtime;
  Allocation m_buffers[buffer_count];
  std::uint32_t m_stamp;
  bool m_busy = false;
  Stream m_stream = nullptr;
  Event m_last_use = nullptr, m_uploaded = nullptr;
};

}  // namespace ReduceX::Impl::Gpu
