#include <ReduceX/algorithm/reduce/gpu/Plan.hpp>
#include <ReduceX/collective/BlockSum.hpp>
#include <algorithm>
#include <cstring>

namespace ReduceX::Impl::Gpu {

constexpr std::size_t cache_line = 128;
// With these, `Occupancy::automatic()` keeps large accumulators within a buffer of 128 MiB.
constexpr std::size_t kept_budget = std::size_t{127} << 20;
constexpr int keeping_block_size = 128;

Planner::Planner(Launcher& launcher, const KernelShape& shape)
    : m_launcher(launcher), m_shape(shape) {
  const Request& request = launcher.request();
  Launch& launch = launcher.launch;
  const Finish wanted = launcher.hints.finish.value();
  const bool host_can_join = !shape.has_final && !shape.results_on_device &&
                             (request.host_may_join || request.hints.finish);
  const bool possible =
      !shape.only_collects && (is_atomic(wanted) ? shape.has_atomics : host_can_join);
  launch.finish = possible ? wanted : Finish::last_block;
  launch.fence = launch.finish == Finish::host ? Fence::block : launcher.hints.fence.value();
  grid.kernel = shape.kernel;
  if (shape.only_collects) launcher.hints.block_size = request.traits().block_size;

  if (shape.kept_bytes != 0 && !request.hints.block_size)
    launcher.hints.block_size = keeping_block_size;

  lay_out_block();
  launch.grid = 1;
  if (!shape.only_collects)
    grid = launcher.choose_grid(grid.kernel, launch.block, grid.shared_bytes);
  if (shape.kept_bytes != 0 &&
      launcher.hints.occupancy->impl_rule().form == OccupancyRule::Form::automatic)
    launch.grid =
        std::clamp(static_cast<std::int64_t>(kept_budget / (grid.threads * shape.kept_bytes)),
                   std::int64_t{1}, launch.grid);
  // Over nothing, Kokkos calls a user's init and final, and never their join.
  if (request.length == 0 && shape.value_bytes != 0 && !request.host_may_join)
    launch.grid = launch.block = 1;
  grid.blocks = static_cast<std::uint64_t>(launch.grid);
  grid.threads = static_cast<std::uint64_t>(launch.block);
  choose_route();
  bind_buffers();
}

/// Sets the block size and the layout of shared memory.
void Planner::lay_out_block() {
  constexpr std::size_t flag_bytes = 16;
  const DeviceProperties& device = m_launcher.context().properties();
  const KernelProperties kernel = m_launcher.context().kernel_properties(grid.kernel);
  const auto sum_bytes = [&](unsigned banks) {
    return round_up(std::size_t{m_shape.digits} * 2 * banks * sizeof(std::uint32_t), flag_bytes);
  };
  const std::size_t fixed = flag_bytes + sum_bytes(m_shape.least_banks);

  // An array has a slot for each thread, any other value one for each warp. An odd number of
  // elements keeps threads in different banks.
  const bool is_array = m_shape.array_element_bytes != 0;
  const std::size_t unit = round_up(is_array ? m_shape.array_element_bytes : 1, 4);
  const std::size_t slot = (round_up(m_shape.value_bytes, unit) / unit | (is_array ? 1 : 0)) * unit;
  const auto warp = static_cast<std::size_t>(device.warp_size);
  const auto largest_block = [&](std::size_t shared) {
    const std::size_t slots = slot == 0 ? shared : (shared - std::min(shared, fixed)) / slot;
    const std::size_t threads = !is_array ? slots * warp : slots < 2 ? 0 : slots;
    return static_cast<int>(std::min(threads, static_cast<std::size_t>(kernel.max_block_size)));
  };
  if (largest_block(kernel.max_dynamic_shared) == 0) {
    m_launcher.refuse("a value of ", m_shape.value_bytes, " bytes does not fit; a block has ",
                      kernel.max_dynamic_shared, " bytes of shared memory");
  }

  // Two blocks fit beside each other within this, and leave some cache for loads in flight.
  const std::size_t modest = std::clamp(device.shared_per_multiprocessor * 5 / 12,
                                        std::min<std::size_t>(48 * 1024, kernel.max_dynamic_shared),
                                        kernel.max_dynamic_shared);
  int block = m_launcher.block_size(largest_block(kernel.max_dynamic_shared));
  if (!m_launcher.request().hints.block_size)
    block = std::min(block, std::max(device.warp_size, largest_block(modest)));
  m_launcher.launch.block = block;

  const auto threads = static_cast<std::size_t>(block);
  const std::size_t values =
      slot * (is_array ? std::max<std::size_t>(threads, 2) : (threads + warp - 1) / warp);
  const auto bytes = [&](unsigned banks) { return sum_bytes(banks) + flag_bytes + values; };
  plan.banks = m_shape.only_collects ? 0 : max_banks;
  while (plan.banks > std::max(1U, m_shape.least_banks) && bytes(plan.banks) > modest)
    plan.banks /= 2;
  if (bytes(plan.banks) > kernel.max_dynamic_shared) plan.banks = 0;
  plan.flag_offset = static_cast<unsigned>(sum_bytes(plan.banks));
  plan.value_offset = static_cast<unsigned>(plan.flag_offset + flag_bytes);
  plan.array_stride = static_cast<unsigned>(slot);
  grid.shared_bytes = bytes(plan.banks);
}

/// Sets how the blocks' results come together.
void Planner::choose_route() {
  Launch& launch = m_launcher.launch;
  plan.partial_count = static_cast<unsigned>(grid.blocks);
  plan.replica_stride = static_cast<unsigned>(round_up(m_shape.value_bytes, cache_line));
  plan.sums.replicas = 1;
  plan.sums.stride = static_cast<unsigned>(round_up(m_shape.digits + 1, cache_line / 8));
  if (plan.banks == 0 && (m_shape.digits != 0 || m_shape.only_collects)) {
    // Terms go straight to the replicas, of which each gets fewer than it can take.
    launch.finish = Finish::atomic_device_init;
    plan.route = Route::next_pass;
    const std::uint64_t length = m_launcher.request().length;
    plan.sums.replicas = static_cast<unsigned>(std::max<std::uint64_t>(
        {(length >> 28) + 1, 2,
         std::min<std::uint64_t>(length >> 14, 48 * 1024 / (plan.sums.stride * 8))}));
  } else if (is_atomic(launch.finish)) {
    // Without a fence, only the kernel's end shows that every atomic has landed.
    plan.route = launch.fence == Fence::device ? Route::last_block : Route::next_pass;
    plan.atomic_values = true;
    plan.sums.replicas = static_cast<unsigned>(m_launcher.request().traits().atomic_replicas);
  } else if (launch.finish == Finish::host) {
    plan.route = Route::host;
  } else {
    plan.route = grid.blocks == 1 ? Route::alone : Route::last_block;
    plan.sums.replicas = (plan.partial_count - 1) / max_counted_blocks + 1;
  }
}

bool Planner::writes_to_deliver() const {
  return m_shape.results_on_device || plan.atomic_values || plan.sums.replicas != 1;
}

void Planner::bind_buffers() {
  const std::size_t value_words = words_in(m_shape.value_bytes);
  if (m_shape.results_on_host)
    plan.outbox =
        m_launcher.open_outbox(value_words + std::size_t{2} * m_shape.digits, plan.records());
  if (m_launcher.needs_receipts()) {
    plan.receipt = writes_to_deliver() || m_shape.has_final ? Receipt::late : Receipt::early;
    plan.order = Order::for_receipt;
  }
  if (m_launcher.launch.fence == Fence::device) plan.order = Order::for_last_block;
  plan.stamp = m_launcher.stamp();

  if (m_shape.kept_bytes != 0)
    plan.kept = m_launcher.buffer(Workspace::kept, grid.blocks * grid.threads * m_shape.kept_bytes);

  const std::size_t replica_bytes = std::size_t{plan.sums.stride} * 8;
  const std::size_t partial_words =
      plan.hands_over() && !plan.atomic_values ? plan.partial_count * value_words : 0;
  const bool stamped = !m_shape.only_collects;
  // Where Kokkos's kernel writes the one partial, its value type is a little longer than ours.
  plan.totals = m_launcher.buffer<std::int64_t>(
      Workspace::plain, replica_bytes + (stamped ? 0 : partial_words * 4) + cache_line);
  plan.partials = stamped ? m_launcher.buffer<void>(Workspace::stamped, partial_words * 8)
                          : plan.totals + plan.sums.stride;
  if (!plan.hands_over()) return;

  const std::size_t sum_bytes = m_shape.digits == 0 ? 0 : plan.sums.replicas * replica_bytes;
  const std::size_t bytes = cache_line + replica_bytes + sum_bytes +
                            (plan.atomic_values ? plan.sums.replicas * plan.replica_stride : 0);
  plan.ticket = m_launcher.buffer<std::uint32_t>(Workspace::zeroed, bytes);
  plan.sums.folded = reinterpret_cast<std::uint64_t*>(plan.ticket) + cache_line / 8;
  plan.sums.words = plan.sums.folded + plan.sums.stride;
  plan.replica_values = reinterpret_cast<char*>(plan.sums.words) + sum_bytes;
}

void Planner::run(const void* functor, const void* reduction, const void* walk) {
  if (!m_shape.only_collects) m_launcher.run(grid, {&plan, functor, reduction, walk});
  plan.is_second_pass = true;
  if (plan.route == Route::next_pass)
    m_launcher.run({grid.kernel, 1, grid.threads, grid.shared_bytes},
                   {&plan, functor, reduction, walk});
  m_launcher.submit(/*ends_with_outbox=*/!writes_to_deliver() && m_shape.kept_bytes == 0);
}

void Planner::receive(std::byte* values, std::int64_t* totals) {
  const std::size_t value_words = words_in(m_shape.value_bytes);
  for (unsigned record = 0; record < plan.records(); ++record, values += 4 * value_words) {
    m_launcher.receive(value_words, [values](std::size_t w, std::uint32_t word) {
      std::memcpy(values + 4 * w, &word, 4);
    });
    for (const unsigned shift : {0U, 32U}) {
      m_launcher.receive(m_shape.digits, [=](std::size_t digit, std::uint64_t half) {
        totals[digit] += static_cast<std::int64_t>(half << shift);
      });
    }
    // A lone receipt comes later than its record, so the results are worked out meanwhile.
    if (plan.receipt != Receipt::none && plan.records() > 1) m_launcher.pass_over(1);
  }
}

}  // namespace ReduceX::Impl::Gpu
