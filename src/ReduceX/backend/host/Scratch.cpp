#include <ReduceX/backend/host/Scratch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <mutex>

namespace ReduceX::Impl::Host {

namespace {

struct Pool {
  std::mutex mutex;
  std::vector<std::vector<Scratch::Line>> idle;
  std::size_t buffers = 0;
  bool closed = false;  // A later finalize hook may still reduce; its buffer is not kept.
};

// Not one of Kokkos's allocations: freeing those fences, which would hang within a kernel.
void reallocate(std::vector<Scratch::Line>& lines, std::size_t count) {
  const auto report = [&](bool freed) {
    if (!lines.empty())
      report_memory("Host", "ReduceX::scratch", lines.data(), lines.size() * sizeof lines[0],
                    freed);
  };
  report(true);
  lines = std::vector<Scratch::Line>(count);
  report(false);
}

Pool& pool() {
  // Never destroyed: Kokkos::finalize may run from a static destructor.
  static Pool* const instance = [] {
    at_finalize([] {
      const std::lock_guard lock(pool().mutex);
      pool().closed = true;
      for (auto& lines : pool().idle) reallocate(lines, 0);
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
  if (m_lines.size() < lines) reallocate(m_lines, lines);
}

Scratch::~Scratch() {
  Pool& all = pool();
  const std::lock_guard lock(all.mutex);
  all.closed ? reallocate(m_lines, 0) : all.idle.push_back(std::move(m_lines));
}

}  // namespace ReduceX::Impl::Host
