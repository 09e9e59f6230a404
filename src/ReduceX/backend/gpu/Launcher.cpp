#include <ReduceX/backend/gpu/Launcher.hpp>
#include <algorithm>
#include <cmath>
#include <utility>

namespace ReduceX::Impl::Gpu {

Launcher::Launcher(Context& context, Stream stream, const Caller& caller)
    : m_context(context), m_stream(stream), m_caller(caller) {
  context.runtime().activate();
  launch.engine = Engine::gpu;
  launch.asynchronous = true;
  hints.result_memory = ResultMemory::automatic;
  hints.wait = Wait::stream;
}

Launcher::Launcher(Context& context, Stream stream, const Request& request)
    : Launcher(context, stream, request.caller) {
  const DeviceProperties& device = context.properties();
  m_request = &request;
  context.report_ended_trials();
  m_trial = resolve_hints(request, device.name, device.short_name, hints);
  launch.trial = static_cast<bool>(m_trial);
  if (hints.result_memory == ResultMemory::unified && !device.integrated) {
    refuse("ResultMemory is unified, but the host cannot read the memory of this device (",
           device.name, "); allowed are automatic, pinned and device_copy");
  }
}

bool Launcher::tries_another_way(const void* call_site) {
  // A block size or an occupancy that anyone has chosen is for the first.
  const OccupancyRule& rule = hints.occupancy.value().impl_rule();
  if (request().length < 1 << 14 || request().hints.block_size ||
      hints.block_size != request().traits().block_size ||
      rule.form != OccupancyRule::Form::automatic || rule.offset != 0)
    return false;
  return choose_way(call_site, request().length, m_trial) != 0;
}

int Launcher::block_size(int largest) const {
  const int wanted = hints.block_size.value();
  if (wanted > largest && request().hints.block_size) {
    refuse("BlockSize is ", wanted, "; allowed for this kernel are 1 to ", largest);
  }
  return std::min(wanted, largest);
}

Grid Launcher::choose_grid(Kernel kernel, int threads, std::size_t shared_bytes) {
  const DeviceProperties& device = m_context.properties();
  launch.block = threads;
  launch.blocks_per_multiprocessor =
      m_context.blocks_per_multiprocessor(kernel, threads, shared_bytes);
  OccupancyRule rule = hints.occupancy.value().impl_rule();
  double most_each = 0;
  if (rule.form == OccupancyRule::Form::automatic) {
    const VendorTraits traits = request().traits();
    rule.numerator = traits.occupancy_numerator;
    rule.denominator = traits.occupancy_denominator;
    if (rule.offset == 0) most_each = traits.max_blocks_per_multiprocessor;
  }
  launch.grid = rule.grid({device.multiprocessors, launch.blocks_per_multiprocessor,
                           device.threads_per_multiprocessor, threads, request().length});
  if (most_each != 0)
    launch.grid = std::min(
        launch.grid, static_cast<std::int64_t>(std::ceil(most_each * device.multiprocessors)));
  // HIP counts a grid's threads in 32 bits.
  const std::int64_t most = request().kind == Kind::loop
                                ? ((std::int64_t{1} << 32) - 1) / std::max(2, threads)
                                : max_reduction_blocks;
  if (launch.grid > most) {
    refuse("the Occupancy gives ", launch.grid, " blocks; allowed are 1 to ", most);
  }
  return {kernel, static_cast<std::uint64_t>(launch.grid), static_cast<std::uint64_t>(threads),
          shared_bytes};
}

void Launcher::use_at_most(Grid& grid, std::uint64_t blocks) {
  if (!hints.occupancy.value().impl_rule().is_fixed()) grid.blocks = std::min(grid.blocks, blocks);
  launch.grid = static_cast<std::int64_t>(grid.blocks);
}

std::uint64_t* Launcher::open_outbox(std::size_t words, std::size_t records) {
  ResultMemory memory = hints.result_memory.value();
  if (memory == ResultMemory::automatic)
    memory = m_context.properties().integrated ? ResultMemory::unified : ResultMemory::pinned;
  const bool copies = memory == ResultMemory::device_copy;
  launch.asynchronous = false;
  launch.result_memory = memory;
  if (!copies) launch.wait = hints.wait.value();  // A copy promises nothing until it has ended.
  if (needs_receipts() && !m_context.runtime().allows_early_return()) launch.wait = Wait::stream;
  m_words = words = records * (words + (needs_receipts() ? 1 : 0));
  m_inbox = buffer<std::uint64_t>(
      memory == ResultMemory::unified ? Workspace::unified_outbox : Workspace::pinned_outbox,
      words * 8);
  return m_outbox = copies ? buffer<std::uint64_t>(Workspace::device_outbox, words * 8) : m_inbox;
}

std::uint32_t Launcher::stamp() {
  return m_stamp != 0 ? m_stamp : m_stamp = workspace().next_stamp(m_stream);
}

Workspace& Launcher::workspace() {
  if (m_workspace) return *m_workspace;
  // A replayed launch would repeat its stamp, and use buffers that others have leased since. A call
  // that waits fails by itself in a capture.
  if (launch.asynchronous && m_context.runtime().is_capturing(m_stream)) {
    Impl::refuse<std::logic_error>(
        m_caller.name(),
        "the stream is being captured into a graph, which ReduceX's kernels cannot be part of");
  }
  m_workspace = m_context.lease(m_stream);
  return *m_workspace;
}

void* Launcher::upload(const void* from, std::size_t bytes) {
  m_uploaded = true;
  return workspace().upload(from, bytes, m_stream);
}

void Launcher::run(const Grid& grid, std::initializer_list<const void*> arguments) {
  // A trial is timed from here, after any allocation. Earlier work in the stream must not count,
  // and a call that is about to wait for it anyway may as well wait now.
  if (m_trial && !std::exchange(m_started, true)) {
    if (launch.asynchronous) m_first_event = m_context.mark_time(m_stream);
    if (!launch.asynchronous) m_context.runtime().synchronize(m_stream);
    m_start = Trial::Clock::now();
  }
  m_context.runtime().launch(grid.kernel, static_cast<unsigned>(grid.blocks),
                             static_cast<unsigned>(grid.threads), grid.shared_bytes, m_stream,
                             const_cast<void**>(arguments.begin()));
}

void Launcher::submit(bool ends_with_outbox) {
  if (m_outbox != m_inbox) m_context.runtime().copy(m_inbox, m_outbox, m_words * 8, m_stream);
  if (m_first_event != nullptr)
    m_context.time_later(std::exchange(m_trial, {}), m_first_event, m_context.mark_time(m_stream));
  const bool outlasts_wait = launch.wait == Wait::poll && (!ends_with_outbox || m_uploaded);
  if (m_workspace && (launch.asynchronous || outlasts_wait)) m_workspace->mark_busy(m_stream);
}

void Launcher::wait() {
  if (launch.wait == Wait::stream) m_context.runtime().synchronize(m_stream);
  if (launch.wait != Wait::stream) poll(m_inbox);
  if (launch.wait != Wait::poll) m_workspace->mark_idle();
  // The device's stores have evicted these lines. Fetched together, they cost one miss.
  for (std::size_t word = 0; word < std::min<std::size_t>(m_words, 1024); word += 8)
    __builtin_prefetch(m_inbox + word);
}

std::uint64_t Launcher::poll(const std::uint64_t* place) {
  // About 50 microseconds, and a millisecond. Asking the stream takes one, in which a result goes
  // unseen. Beyond the second, waiting for it costs little, and the driver may spare the core.
  constexpr unsigned polls_per_query = 1U << 16, most_polls = 1U << 20;
  bool ended = launch.wait == Wait::stream;
  for (unsigned polls = 1;; ++polls) {
    const std::uint64_t word = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (has_stamp(word, m_stamp)) return word;
    if (ended)
      Impl::refuse<std::runtime_error>(m_caller.name(), "the kernel ended without a result");
    // These throw if the kernel has failed.
    if (needs_receipts() && polls == most_polls)
      m_context.runtime().synchronize(m_stream), ended = true;
    if (!needs_receipts() && polls % polls_per_query == 0)
      ended = m_context.runtime().is_idle(m_stream);
  }
}

void Launcher::end() {
  if (needs_receipts()) pass_over(m_words - m_received);
  if (m_trial) m_trial.report_since(m_start);
  if (m_workspace) m_context.give_back(std::move(m_workspace));
  if (m_request != nullptr) record_launch(m_request->kind, launch);
}

}  // namespace ReduceX::Impl::Gpu
