#include <ReduceX/backend/gpu/Context.hpp>
#include <algorithm>

namespace ReduceX::Impl::Gpu {

namespace {

template <class Map, class Ask>
auto remembered(Map& answers, const typename Map::key_type& question, const Ask& ask) {
  const auto found = answers.find(question);
  return found != answers.end() ? found->second : answers.emplace(question, ask()).first->second;
}

}  // namespace

Context::Context(std::unique_ptr<Runtime> runtime, std::uint32_t last_stamp)
    : m_runtime(std::move(runtime)),
      m_properties(m_runtime->properties()),
      m_last_stamp(last_stamp) {}

KernelProperties Context::kernel_properties(Kernel kernel) {
  const std::lock_guard lock(m_mutex);
  return remembered(m_kernels, kernel, [&] { return m_runtime->prepare(kernel); });
}

int Context::blocks_per_multiprocessor(Kernel kernel, int block_size, std::size_t shared) {
  const std::lock_guard lock(m_mutex);
  return remembered(m_occupancies, {kernel, block_size, shared}, [&] {
    return m_runtime->blocks_per_multiprocessor(kernel, block_size, shared);
  });
}

std::unique_ptr<Workspace> Context::lease(Stream stream) {
  std::unique_ptr<Workspace> workspace;
  {
    const std::lock_guard lock(m_mutex);
    // One that this stream is using comes first, so a queue of any length needs just one.
    auto found = std::find_if(m_pool.begin(), m_pool.end(),
                              [&](const auto& each) { return each->is_busy_on(stream); });
    if (found == m_pool.end()) {
      found = std::find_if(m_pool.begin(), m_pool.end(),
                           [](const auto& each) { return each->is_idle(); });
    }
    if (found != m_pool.end()) {
      workspace = std::move(*found);
      m_pool.erase(found);
    }
  }
  if (!workspace) return std::make_unique<Workspace>(*m_runtime, m_last_stamp);
  workspace->continue_on(stream);
  return workspace;
}

void Context::give_back(std::unique_ptr<Workspace> workspace) {
  const std::lock_guard lock(m_mutex);
  if (!m_closed) m_pool.push_back(std::move(workspace));
}

Event Context::mark_time(Stream stream) {
  Event event = m_runtime->create_event(/*timed=*/true);
  m_runtime->record(event, stream);
  return event;
}

void Context::time_later(Trial trial, Event start, Event stop) {
  const std::lock_guard lock(m_mutex);
  m_trials.push_back({std::move(trial), start, stop});
  m_has_trials = true;
}

void Context::report_ended_trials() {
  if (!m_has_trials) return;
  const std::lock_guard lock(m_mutex);
  for (; !m_trials.empty() && m_runtime->has_happened(m_trials.front().stop); drop_first_trial())
    m_trials.front().trial.report(
        m_runtime->microseconds_between(m_trials.front().start, m_trials.front().stop));
}

void Context::drop_first_trial() {
  const PendingTrial first = std::move(m_trials.front());
  m_trials.pop_front();
  m_has_trials = !m_trials.empty();
  for (Event event : {first.start, first.stop}) m_runtime->destroy_event(event);
}

void Context::close() {
  report_ended_trials();
  const std::lock_guard lock(m_mutex);
  m_closed = true;
  m_pool.clear();
  while (!m_trials.empty()) drop_first_trial();
}

}  // namespace ReduceX::Impl::Gpu
