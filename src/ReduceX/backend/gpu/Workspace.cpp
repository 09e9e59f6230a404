#include <ReduceX/backend/gpu/Workspace.hpp>
#include <cstdio>
#include <cstring>
#include <exception>
#include <utility>

namespace ReduceX::Impl::Gpu {

namespace {

// Enough for the default hints on today's devices, so that most programs allocate once.
constexpr std::size_t smallest_buffer = std::size_t{64} * 1024;
// Buffers double up to this size, and then grow by an eighth, so that little is wasted.
constexpr std::size_t large_buffer = 4 * smallest_buffer;

Memory memory_of(int buffer) {
  if (buffer == Workspace::functor_source || buffer == Workspace::results ||
      buffer == Workspace::pinned_outbox)
    return Memory::pinned;
  return buffer == Workspace::unified_outbox ? Memory::unified : Memory::device;
}

}  // namespace

Workspace::~Workspace() {
  try {
    if (m_busy) m_runtime.wait_on_host(m_last_use);
    for (Event event : {m_last_use, m_uploaded}) {
      if (event != nullptr) m_runtime.destroy_event(event);
    }
    for (int buffer = 0; buffer < buffer_count; ++buffer) {
      const auto [pointer, bytes] = m_buffers[buffer];
      if (pointer != nullptr) m_runtime.free(memory_of(buffer), pointer, bytes);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s (while freeing its buffers)\n", error.what());
  }
}

void* Workspace::get(Buffer buffer, std::size_t bytes, Stream stream) {
  Allocation& allocation = m_buffers[buffer];
  if (allocation.bytes >= bytes) return allocation.pointer;

  if (allocation.pointer != nullptr) {
    m_runtime.synchronize(stream);
    const Allocation old = std::exchange(allocation, {});
    m_runtime.free(memory_of(buffer), old.pointer, old.bytes);
  }
  std::size_t size = smallest_buffer;
  while (size < bytes)
    size += size < large_buffer ? size : size / large_buffer * (large_buffer / 8);
  allocation = {m_runtime.allocate(memory_of(buffer), size), size};
  clear(buffer, stream);
  return allocation.pointer;
}

// Where a device can read pageable memory, a copy from it may run after its call has returned.
void* Workspace::upload(const void* from, std::size_t bytes, Stream stream) {
  if (m_uploaded != nullptr) m_runtime.wait_on_host(m_uploaded);
  if (m_uploaded == nullptr) m_uploaded = m_runtime.create_event(/*timed=*/false);
  void* const source = std::memcpy(get(functor_source, bytes, stream), from, bytes);
  void* const place = get(functor, bytes, stream);
  m_runtime.copy(place, source, bytes, stream);
  m_runtime.record(m_uploaded, stream);
  return place;
}

void Workspace::clear(Buffer buffer, Stream stream) {
  const auto [pointer, bytes] = m_buffers[buffer];
  if (pointer == nullptr) return;
  // What the host polls must be clear before it looks, not when the stream gets there.
  if (memory_of(buffer) == Memory::device) {
    m_runtime.zero(pointer, bytes, stream);
  } else {
    std::memset(pointer, 0, bytes);
  }
}

std::uint32_t Workspace::next_stamp(Stream stream) {
  if (++m_stamp != 0) return m_stamp;
  m_runtime.synchronize(stream);
  for (int buffer = stamped; buffer < buffer_count; ++buffer) {
    clear(static_cast<Buffer>(buffer), stream);
  }
  return ++m_stamp;
}

void Workspace::mark_busy(Stream stream) {
  if (m_last_use == nullptr) m_last_use = m_runtime.create_event(/*timed=*/false);
  m_runtime.record(m_last_use, stream);
  m_stream = stream;
  m_busy = true;
}

bool Workspace::is_idle() {
  if (m_busy && m_runtime.has_happened(m_last_use)) m_busy = false;
  return !m_busy;
}

void Workspace::continue_on(Stream stream) {
  if (m_busy) m_runtime.wait_in_stream(m_last_use, stream);
}

}  // namespace ReduceX::Impl::Gpu
