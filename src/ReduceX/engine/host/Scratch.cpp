#include <ReduceX/engine/Finalize.hpp>
#include <ReduceX/engine/host/Scratch.hpp>
#include <mutex>

namespace ReduceX::Impl::Host {

namespace {

struct Pool {
  std::mutex mutex;
  std::vector<std::vector<Scratch::Line>> idle;
  std::size_t buffers = 0;
  bool closed = false;  // A later finalize hook may still reduce; its buffer is not kept.
};

Pool& pool() {
  // Never destroyed: Kokkos::finalize may run from a static destructor.
  static Pool* const instance = [] {
    at_finalize([] {
      const std::lock_guard lock(pool().mutex);
      pool().closed = true;
      decltype(Pool::idle)().swap(pool().idle);
    });
    return new Pool;
  }();
  return *instance;
}

}  // namespace

Scratch::Scratch(std::size_t bytes) {
  {
    Pool& all = pool();
    const std::lock_guard lock(all.mutex);
    if (!all.idle.empty()) {
      m_lines = std::move(all.idle.back());
      all.idle.pop_back();
    } else if (!all.closed) {
      all.idle.reserve(++all.buffers);  // So that giving it back cannot fail.
    }
  }
  const std::size_t lines = round_up(bytes, sizeof(Line)) / sizeof(Line);
  if (m_lines.size() < lines) m_lines = std::vector<Line>(lines);
}

Scratch::~Scratch() {
  Pool& all = pool();
  const std::lock_guard lock(all.mutex);
  if (!all.closed) all.idle.push_back(std::move(m_lines));
}

std::size_t Scratch::pooled_bytes() {
  const std::lock_guard lock(pool().mutex);
  std::size_t bytes = 0;
  for (const auto& lines : pool().idle) bytes += lines.size() * sizeof(Line);
  return bytes;
}

}  // namespace ReduceX::Impl::Host
