#include "Tracer.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

namespace ReduceX::Trace {

namespace {

/// A reduction on a GPU can put its result in a View on the host. Such Views are small.
constexpr std::uint64_t largest_result = 4096;

[[noreturn]] void fail_to_write(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + in_quotes(path));
}

}  // namespace

Tracer::Tracer(Settings settings, std::uint64_t interface_version, Fence fence)
    : m_settings(std::move(settings)),
      m_fence(std::move(fence)),
      m_log(std::fopen(m_settings.path.c_str(), "we"), &std::fclose),
      m_allocations(interface_version) {
  if (!m_log) fail_to_write(m_settings.path);
  write(line_of(m_settings.header));
}

void Tracer::allocate(const std::string& space, const char* label, const void* start,
                      std::size_t size) {
  if (start == nullptr) return;
  if (m_allocations.add(space, label, start, size, m_settings.watches_view(label))) return;
  if (!m_unread.insert(space).second) return;
  m_newly_unread.push_back(space);
  std::fprintf(stderr,
               "reducex_trace: this build cannot read the memory space %s, as of the View %s\n",
               in_quotes(space).c_str(), in_quotes(label).c_str());
}

void Tracer::deallocate(const void* start) {
  Allocation* const freed = m_allocations.watched_at(start);
  if (freed != nullptr && m_settings.has_begun(m_number)) {
    // Host code may have written to it since the last kernel.
    Step step{Kind::free, freed->state.label, freed->state.instance, m_number, false, m_regions};
    if (!m_kernel && !m_copy && looks_between_kernels())
      look(step, [&] { return std::vector{freed}; });
    write(step);
  }
  m_allocations.remove(start);
}

std::uint64_t Tracer::begin_kernel(Kind kind, const char* label, bool is_on_gpu,
                                   const void* frame) {
  // An exception leaves a kernel or a copy without its end. A kernel that starts no deeper in the
  // stack than an open one cannot be within it, and a copy holds only kernels of Kokkos's.
  const auto thread = std::this_thread::get_id();
  if (m_kernel && m_kernel->thread == thread && std::greater_equal<>()(frame, m_kernel->frame)) {
    m_kernel.reset();
    m_has_gap = true;
  }
  if (!m_kernel && !is_of_library(label)) m_copy.reset();
  if (m_kernel || m_copy) return 0;

  if (!is_of_library(label) && ++m_number > m_settings.last) {
    end(/*looks=*/false);
    return 0;
  }
  m_kernel = {new_step(kind, as_text(label)), ++m_last_id, thread, frame};
  m_kernel->step.is_on_gpu = is_on_gpu;
  return m_last_id;
}

void Tracer::end_kernel(std::uint64_t id) {
  if (!m_kernel || m_kernel->id != id) return;
  Kernel kernel = std::move(*m_kernel);
  m_kernel.reset();
  Step& step = kernel.step;
  // This only sets or destroys a View's elements. A program may have very many.
  if (step.label.rfind("Kokkos::View::", 0) == 0) return;
  if (!m_settings.has_begun(m_number) || !m_settings.watches_kernel(step.label)) {
    m_has_gap = true;
    return;
  }
  const bool has_result = step.kind != Kind::parallel_for;
  step.after_gap = std::exchange(m_has_gap, false);
  look(step, [&] {
    return m_allocations.watched([&](const Allocation& each) {
      return step.after_gap || each.reach != (step.is_on_gpu ? Reach::host : Reach::gpu) ||
             (step.is_on_gpu && has_result && each.state.bytes <= largest_result);
    });
  });
  if (!step.views.empty() || !is_of_library(step.label)) write(step);
}

void Tracer::begin_copy(const void* to, const void* from) {
  if (!m_kernel) m_copy = {to, from};
}

void Tracer::end_copy() {
  if (m_kernel || !m_copy) return;
  Allocation* const to = m_allocations.watched_at(m_copy->to);
  Allocation* const from = m_allocations.watched_at(m_copy->from);
  m_copy.reset();
  if (to == nullptr) return;
  Step step = new_step(Kind::deep_copy, to->state.label);
  if (!looks_between_kernels()) {
    m_has_gap = true;
    return;
  }
  look(step,
       [&] { return from == nullptr || from == to ? std::vector{to} : std::vector{to, from}; });
  write(step);
}

void Tracer::note(const std::string& event) {
  if (event == "ReduceX::exact" && m_kernel) m_kernel->step.is_exact = true;
  void* address = nullptr;
  if (std::sscanf(event.c_str(), "ReduceX::unrounded %p", &address) != 1) return;
  const Allocation* const view = m_allocations.watched_at(address);
  if (view != nullptr && m_unrounded.insert(view->state.label).second)
    m_newly_unrounded.push_back(view->state.label);
}

void Tracer::push_region(const char* name) {
  if (!m_kernel) m_regions.push_back(as_text(name));
}

void Tracer::pop_region() {
  if (!m_kernel && !m_regions.empty()) m_regions.pop_back();
}

void Tracer::finalize() {
  if (m_kernel) {
    throw std::runtime_error("the kernel " + in_quotes(m_kernel->step.label) +
                             " never ended, so nothing after its start was seen");
  }
  end(looks_between_kernels());
}

Step Tracer::new_step(Kind kind, const std::string& label) {
  return {kind, label, ++m_calls[{kind, label}], m_number, false, m_regions};
}

bool Tracer::looks_between_kernels() const {
  return m_settings.has_begun(m_number) && m_settings.kernels.empty();
}

void Tracer::look(Step& step, const std::function<std::vector<Allocation*>()>& choose) {
  m_fence();
  step.views = m_allocations.read(choose());
}

void Tracer::write(const std::string& line) {
  // Each line goes out at once, so that a crash loses nothing.
  if (std::fprintf(m_log.get(), "%s\n", line.c_str()) < 0 || std::fflush(m_log.get()) != 0)
    fail_to_write(m_settings.path);
}

void Tracer::write(Step& step) {
  step.unread = std::exchange(m_newly_unread, {});
  step.unrounded = std::exchange(m_newly_unrounded, {});
  if (m_log) write(line_of(step));
}

void Tracer::end(bool looks) {
  Step step = new_step(Kind::end, "");
  if (looks)
    look(step,
         [&] { return m_allocations.watched([](const Allocation& /*each*/) { return true; }); });
  write(step);
  if (std::fclose(m_log.release()) != 0) fail_to_write(m_settings.path);
}

}  // namespace ReduceX::Trace
