#include <ReduceX/engine/gpu/Call.hpp>
#include <ReduceX/engine/gpu/Context.hpp>
#include <ReduceX/engine/host/Scratch.hpp>
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace ReduceX::Impl::Gpu {

namespace {

// About 50 microseconds of polling. Asking the stream takes one, in which a result goes unseen.
constexpr unsigned polls_per_query = 1U << 16;

template <class T>
T* at(void* base, std::size_t bytes) {
  return reinterpret_cast<T*>(static_cast<char*>(base) + bytes);
}

}  // namespace

Call::Call(Context& context, Stream stream, const Request& request, const KernelShape& shape)
    : m_context(context), m_stream(stream), m_request(request), m_shape(shape), m_choice() {
  m_choice = choose_reduction(context, request, resolve(), shape);
  m_choice.launch.trial = static_cast<bool>(m_trial);
  bind_buffers();
}

Call::Call(Context& context, Stream stream, const Request& request, Kernel loop)
    : m_context(context), m_stream(stream), m_request(request), m_shape(), m_choice() {
  m_choice.launch = choose_loop(context, request, resolve(), loop);
  m_choice.kernel = loop;
}

Call::~Call() = default;

Hints Call::resolve() {
  m_context.runtime().activate();
  if (m_request.hints.autotune) m_context.report_ended_trials();
  auto [hints, trial] =
      resolve_hints(m_request, m_context.properties().name, m_context.properties().short_name);
  m_trial = std::move(trial);
  return hints;
}

Workspace& Call::workspace() {
  if (m_workspace) return *m_workspace;
  // A call that waits fails by itself in a capture.
  if (launch().asynchronous) m_context.refuse_capture(m_stream, [&] { return m_request.prefix(); });
  m_workspace = m_context.lease(m_stream);
  return *m_workspace;
}

std::size_t Call::outbox_bytes() const {
  return std::size_t{records()} * (words_in(m_shape.value_bytes) + 2 * m_shape.rows) * 8;
}

void Call::bind_buffers() {
  Plan& plan = m_choice.plan;
  const auto get = [&](Workspace::Buffer buffer, std::size_t bytes) {
    return workspace().get(buffer, bytes, m_stream);
  };
  plan.tag = workspace().next_tag(m_stream);

  const std::size_t row_bytes = std::size_t{plan.sum_stride} * 8;
  const bool publishes = plan.route == Route::last_block || plan.route == Route::next_launch;
  const bool has_partials = publishes && !plan.atomic_values;
  const bool tagged = m_choice.kernel == m_shape.without_fence;
  const std::size_t partial_words =
      has_partials ? std::size_t{plan.partial_count} * words_in(m_shape.value_bytes) : 0;

  // Where Kokkos's kernel writes the one partial, its value type is a little longer than ours.
  void* const plain =
      get(Workspace::plain, row_bytes + (tagged ? 0 : partial_words * 4) + cache_line);
  plan.totals = at<std::int64_t>(plain, 0);
  plan.partials = tagged ? get(Workspace::tagged, partial_words * 8) : at<void>(plain, row_bytes);

  if (publishes) {
    const std::size_t sum_bytes = m_shape.rows == 0 ? 0 : plan.replica_count * row_bytes;
    void* const zeroed = get(Workspace::zeroed, cache_line + row_bytes + sum_bytes);
    plan.ticket = at<std::uint32_t>(zeroed, 0);
    plan.folded = at<std::uint64_t>(zeroed, cache_line);
    plan.sums = at<std::uint64_t>(zeroed, cache_line + row_bytes);
    if (plan.atomic_values) {
      const std::size_t value_bytes = std::size_t{plan.replica_count} * plan.replica_stride;
      plan.replicas = at<char>(get(Workspace::replicas, value_bytes + sum_bytes), 0);
      if (launch().finish == Finish::atomic_host_init) {
        plan.sums = at<std::uint64_t>(plan.replicas, value_bytes);
      }
    }
  }

  if (!m_shape.results_on_host) return;
  const ResultMemory memory = launch().result_memory;
  const auto inbox =
      memory == ResultMemory::unified ? Workspace::unified_outbox : Workspace::pinned_outbox;
  m_inbox = at<std::uint64_t>(get(inbox, outbox_bytes()), 0);
  plan.outbox = memory == ResultMemory::device_copy
                    ? at<std::uint64_t>(get(Workspace::device_outbox, outbox_bytes()), 0)
                    : m_inbox;
}

const void* Call::stage(const void* functor, std::size_t bytes) {
  m_staged = true;
  return workspace().upload(Workspace::functor, functor, bytes, m_stream);
}

void Call::prepare_replicas(const Arguments& arguments, const void* identity) {
  const Plan& plan = m_choice.plan;
  const bool by_host = launch().finish == Finish::atomic_host_init;
  const std::size_t sum_bytes = by_host && m_shape.rows != 0 ? std::size_t{plan.sum_stride} * 8 : 0;
  const std::size_t bytes = plan.replica_count * (plan.replica_stride + sum_bytes);
  if (bytes == 0) return;

  Host::Scratch scratch(bytes);
  std::byte* const image = scratch.data();
  std::memset(image, 0, bytes);
  for (std::size_t replica = 0; replica < plan.replica_count; ++replica) {
    std::memcpy(image + replica * plan.replica_stride, identity, m_shape.value_bytes);
  }
  auto& current = m_workspace->replica_image;
  if (by_host) {
    current.clear();
    m_workspace->upload(Workspace::replicas, image, bytes, m_stream);
    return;
  }
  const std::size_t used = bytes - plan.replica_stride + m_shape.value_bytes;
  if (!std::equal(image, image + used, current.begin(), current.end())) {
    m_context.runtime().zero(plan.replicas, bytes, m_stream);  // The kernel skips padding.
    run(Stage::prepare, arguments);
    current.assign(image, image + used);
  }
}

void Call::run(Stage stage, const Arguments& arguments) {
  m_choice.plan.stage = stage;
  const void* places[] = {&m_choice.plan, arguments.walk, arguments.functor, arguments.reduction};
  const auto grid = static_cast<unsigned>(stage == Stage::reduce ? launch().grid : 1);
  m_context.runtime().launch(m_choice.kernel, grid, static_cast<unsigned>(launch().block),
                             m_choice.shared_bytes, m_stream, const_cast<void**>(places));
}

void Call::start(const Arguments& arguments, const void* identity) {
  // A trial is timed from here, after any allocation. Earlier work in the stream must not count,
  // and a call that is about to wait for it anyway may as well wait now.
  Event first_stamp = m_trial && launch().asynchronous ? m_context.stamp(m_stream) : nullptr;
  if (m_trial && !launch().asynchronous) {
    m_context.runtime().synchronize(m_stream);
    m_start = std::chrono::steady_clock::now();
  }

  if (plan().atomic_values) prepare_replicas(arguments, identity);
  if (m_request.kind == Kind::loop || !m_shape.only_collects()) run(Stage::reduce, arguments);
  if (plan().route == Route::next_launch) run(Stage::collect, arguments);
  if (launch().result_memory == ResultMemory::device_copy) {
    m_context.runtime().copy_to_host(m_inbox, plan().outbox, outbox_bytes(), m_stream);
  }

  if (first_stamp != nullptr) {
    m_context.time_later(std::exchange(m_trial, {}), first_stamp, m_context.stamp(m_stream));
  }

  // A kernel that writes nothing but its records is done with the workspace once they arrive.
  const bool only_records = (plan().route == Route::host || plan().route == Route::alone) &&
                            !m_shape.results_on_device && !m_staged;
  if (m_workspace && (launch().asynchronous || (launch().wait == Wait::poll && !only_records))) {
    m_workspace->mark_busy(m_stream);
  }
}

std::uint32_t Call::await(std::size_t index) {
  bool ended = launch().wait == Wait::stream;
  for (unsigned polls = 1;; ++polls) {
    const std::uint64_t word = __atomic_load_n(m_inbox + index, __ATOMIC_RELAXED);
    if (has_tag(word, plan().tag)) return static_cast<std::uint32_t>(word);
    if (ended) throw std::runtime_error(m_request.prefix() + "the kernel ended without a result");
    // This throws if the kernel has failed.
    if (polls % polls_per_query == 0) ended = m_context.runtime().is_idle(m_stream);
  }
}

void Call::receive(std::byte* values, std::int64_t* rows) {
  if (launch().wait == Wait::stream) {
    m_context.runtime().synchronize(m_stream);
    m_workspace->mark_idle();
    // The device's stores have evicted these lines. Fetched together, they cost one miss.
    for (std::size_t word = 0; word < std::min<std::size_t>(outbox_bytes() / 8, 1024); word += 8)
      __builtin_prefetch(m_inbox + word);
  }
  std::size_t index = 0;
  for (unsigned record = 0; record < records(); ++record) {
    for (unsigned w = 0; w < words_in(m_shape.value_bytes); ++w, values += 4) {
      const std::uint32_t word = await(index++);
      std::memcpy(values, &word, 4);
    }
    for (unsigned row = 0; row < m_shape.rows; ++row, index += 2) {
      rows[row] += static_cast<std::int64_t>(std::uint64_t{await(index + 1)} << 32 | await(index));
    }
  }
}

void Call::end() {
  if (m_trial) {
    m_trial.report(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - m_start)
            .count());
  }
  if (m_workspace) m_context.give_back(std::move(m_workspace));
  record_launch(m_request.kind, launch());
}

}  // namespace ReduceX::Impl::Gpu
