#include <ReduceX/engine/gpu/Choice.hpp>
#include <ReduceX/engine/gpu/Context.hpp>
#include <ReduceX/engine/host/Scratch.hpp>
#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace ReduceX::Impl::Gpu {

using Host::round_up;

namespace {

constexpr std::size_t flag_bytes = 16;
// With terms going straight to global memory, a replica's words overflow after 2^30 of them.
constexpr std::uint64_t terms_per_replica = std::uint64_t{1} << 28;
constexpr std::size_t direct_sum_bytes = std::size_t{48} * 1024;

[[noreturn]] void refuse(const Request& request, const std::string& cause) {
  throw std::invalid_argument(request.prefix() + cause);
}

VendorTraits traits_of(const Request& request) {
  return VendorTraits::of(request.defaults.backend(), request.workload());
}

/// A block size from the code must be met. A default is cut to what the kernel can have.
int fit_block_size(const Request& request, int wanted, int largest) {
  if (wanted > largest && request.hints.block_size) {
    refuse(request, "BlockSize is " + std::to_string(wanted) +
                        "; allowed for this kernel are 1 to " + std::to_string(largest));
  }
  return std::min(wanted, largest);
}

void choose_grid(Context& context, const Request& request, const Hints& hints, Kernel kernel,
                 std::size_t shared, Launch& launch) {
  const DeviceProperties& device = context.properties();
  launch.blocks_per_multiprocessor =
      context.blocks_per_multiprocessor(kernel, launch.block, shared);
  OccupancyRule rule = hints.occupancy.value().impl_rule();
  // HIP counts a grid's threads in 32 bits.
  const std::int64_t most = request.kind == Kind::loop
                                ? ((std::int64_t{1} << 32) - 1) / std::max(2, launch.block)
                                : max_reduction_blocks;
  std::int64_t most_wanted = std::numeric_limits<std::int64_t>::max();
  if (rule.form == OccupancyRule::Form::automatic) {
    const VendorTraits traits = traits_of(request);
    rule.numerator = traits.occupancy_numerator;
    rule.denominator = traits.occupancy_denominator;
    if (traits.max_blocks_per_multiprocessor != 0 && rule.offset == 0) {
      most_wanted = static_cast<std::int64_t>(
          std::ceil(traits.max_blocks_per_multiprocessor * device.multiprocessors));
    }
  }
  launch.grid = rule.grid({device.multiprocessors, launch.blocks_per_multiprocessor,
                           device.threads_per_multiprocessor, launch.block, request.length});
  launch.grid = std::min(launch.grid, most_wanted);
  if (launch.grid > most) {
    refuse(request, "the Occupancy gives " + std::to_string(launch.grid) +
                        " blocks; allowed are 1 to " + std::to_string(most));
  }
}

ResultMemory choose_result_memory(const DeviceProperties& device, const Request& request,
                                  ResultMemory wanted) {
  if (wanted == ResultMemory::unified && !device.integrated) {
    refuse(request,
           "ResultMemory is unified, but the host cannot read the memory of this device (" +
               device.name + "); allowed are automatic, pinned and device_copy");
  }
  if (wanted != ResultMemory::automatic) return wanted;
  return device.integrated ? ResultMemory::unified : ResultMemory::pinned;
}

Finish choose_finish(const Request& request, const KernelShape& shape, Finish wanted) {
  const bool host_can_join = !shape.has_final && !shape.results_on_device &&
                             (request.host_may_join || request.hints.finish);
  const bool possible = is_atomic(wanted) ? shape.has_atomics : host_can_join;
  return possible && !shape.only_collects() ? wanted : Finish::last_block;
}

/// Sets the block size and the layout of shared memory.
void lay_out_block(Context& context, const Request& request, const KernelShape& shape, int wanted,
                   Choice& choice) {
  const DeviceProperties& device = context.properties();
  const KernelProperties kernel = context.kernel_properties(choice.kernel);
  Plan& plan = choice.plan;
  const auto table_bytes = [&](unsigned columns) {
    return round_up(std::size_t{shape.rows} * 2 * columns * sizeof(std::uint32_t), flag_bytes);
  };
  const std::size_t fixed = flag_bytes + table_bytes(shape.least_columns);

  // An array has a slot for each thread, any other value one for each warp. An odd number of
  // elements keeps threads in different banks.
  const bool is_array = shape.array_element_bytes != 0;
  const std::size_t unit = round_up(is_array ? shape.array_element_bytes : 1, 4);
  const std::size_t slot = (round_up(shape.value_bytes, unit) / unit | (is_array ? 1 : 0)) * unit;
  const auto warp = static_cast<std::size_t>(device.warp_size);
  const auto largest_block = [&](std::size_t shared) {
    const std::size_t slots = slot == 0 ? shared : (shared - std::min(shared, fixed)) / slot;
    const std::size_t threads = !is_array ? slots * warp : slots < 2 ? 0 : slots;
    return static_cast<int>(std::min(threads, static_cast<std::size_t>(kernel.max_block_size)));
  };
  const int largest = largest_block(kernel.max_dynamic_shared);
  if (largest == 0) {
    refuse(request, "a value of " + std::to_string(shape.value_bytes) +
                        " bytes does not fit; a block has " +
                        std::to_string(kernel.max_dynamic_shared) + " bytes of shared memory");
  }

  // Two blocks fit beside each other within this, and leave some cache for loads in flight.
  const std::size_t modest =
      std::min(kernel.max_dynamic_shared,
               std::max<std::size_t>(48 * 1024, device.shared_per_multiprocessor * 5 / 12));
  int block = fit_block_size(request, wanted, largest);
  if (!request.hints.block_size)
    block = std::max(std::min(block, device.warp_size), std::min(block, largest_block(modest)));
  choice.launch.block = block;

  const auto threads = static_cast<std::size_t>(block);
  const std::size_t values =
      slot * (is_array ? std::max<std::size_t>(threads, 2) : (threads + warp - 1) / warp);
  const auto bytes = [&](unsigned columns) { return table_bytes(columns) + flag_bytes + values; };
  plan.columns = shape.only_collects() ? 0 : max_columns;
  while (plan.columns > std::max(1U, shape.least_columns) && bytes(plan.columns) > modest)
    plan.columns /= 2;
  if (bytes(plan.columns) > kernel.max_dynamic_shared) plan.columns = 0;

  plan.flag_offset = static_cast<unsigned>(table_bytes(plan.columns));
  plan.value_offset = static_cast<unsigned>(plan.flag_offset + flag_bytes);
  plan.array_stride = static_cast<unsigned>(slot);
  choice.shared_bytes = bytes(plan.columns);
}

/// Sets how the blocks' results come together.
void choose_route(const Request& request, const KernelShape& shape, Choice& choice) {
  Launch& launch = choice.launch;
  Plan& plan = choice.plan;
  const auto grid = static_cast<unsigned>(launch.grid);
  plan.partial_count = grid;
  plan.replica_count = 1;
  plan.replica_stride = static_cast<unsigned>(round_up(shape.value_bytes, cache_line));
  plan.sum_stride = static_cast<unsigned>(round_up(shape.rows + 1, cache_line / 8));

  if (plan.columns == 0 && (shape.rows != 0 || shape.only_collects())) {
    launch.finish = Finish::atomic_device_init;
    plan.route = Route::next_launch;
    plan.replica_count = static_cast<unsigned>(
        std::max<std::uint64_t>({request.length / terms_per_replica + 1, 2,
                                 direct_sum_bytes / (plan.sum_stride * sizeof(std::uint64_t))}));
  } else if (is_atomic(launch.finish)) {
    // Without a fence, only the kernel's end shows that every atomic has landed.
    plan.route = launch.fence == Fence::device ? Route::last_block : Route::next_launch;
    plan.atomic_values = true;
    plan.replica_count = static_cast<unsigned>(traits_of(request).atomic_replicas);
  } else if (launch.finish == Finish::host) {
    plan.route = Route::host;
  } else {
    plan.route = grid == 1 ? Route::alone : Route::last_block;
    if (launch.fence == Fence::block) plan.replica_count = (grid - 1) / max_counted_blocks + 1;
  }
}

}  // namespace

Choice choose_reduction(Context& context, const Request& request, const Hints& hints,
                        const KernelShape& shape) {
  Choice choice{};
  Launch& launch = choice.launch;
  launch.engine = Engine::gpu;
  launch.asynchronous = !shape.results_on_host;
  const ResultMemory memory =
      choose_result_memory(context.properties(), request, hints.result_memory.value());
  if (shape.results_on_host) {
    launch.result_memory = memory;
    // A copy promises nothing until it has ended.
    if (memory != ResultMemory::device_copy) launch.wait = hints.wait.value();
  }

  launch.finish = choose_finish(request, shape, hints.finish.value());
  launch.fence = launch.finish == Finish::host ? Fence::block : hints.fence.value();
  if (shape.only_collects()) {
    choice.kernel = shape.with_fence;
    launch.grid = 1;
    lay_out_block(context, request, shape, traits_of(request).block_size, choice);
  } else {
    choice.kernel = launch.fence == Fence::device ? shape.with_fence : shape.without_fence;
    lay_out_block(context, request, shape, hints.block_size.value(), choice);
    choose_grid(context, request, hints, choice.kernel, choice.shared_bytes, launch);
  }
  // Over nothing, Kokkos calls a user's init and final, and never their join.
  if (request.length == 0 && shape.value_bytes != 0 && !request.host_may_join)
    launch.grid = launch.block = 1;
  choose_route(request, shape, choice);
  return choice;
}

Launch choose_loop(Context& context, const Request& request, const Hints& hints, Kernel kernel) {
  choose_result_memory(context.properties(), request, hints.result_memory.value());
  Launch launch;
  launch.engine = Engine::gpu;
  launch.asynchronous = true;
  launch.block = fit_block_size(request, hints.block_size.value(),
                                context.kernel_properties(kernel).max_block_size);
  choose_grid(context, request, hints, kernel, 0, launch);
  return launch;
}

}  // namespace ReduceX::Impl::Gpu
