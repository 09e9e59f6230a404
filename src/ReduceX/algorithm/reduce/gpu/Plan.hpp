#pragma once

#include <ReduceX/collective/GridSum.hpp>
#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Gpu {

/// Who gets a block's partial result.
enum class Route : std::uint8_t {
  alone,       ///< Nobody: it is the only block.
  host,        ///< The host, as one record of the outbox for each block.
  last_block,  ///< The block that takes the last ticket.
  next_pass    ///< A second launch, of one block.
};

/// When a block that delivers sends its receipt. A late one covers what delivering has written.
enum class Receipt : std::uint8_t { none, early, late };

/// A reduction kernel's run-time arguments, other than the user's.
struct Plan {
  bool is_second_pass;  ///< It only finishes what the launch before it has published.
  Route route;
  Order order;
  Receipt receipt;
  bool atomic_values;  ///< Ordinary values go to replicas, not partials.
  std::uint32_t stamp;
  // Shared memory holds the BlockSum, then the last-block flag, then ordinary values.
  unsigned banks;  ///< Of the BlockSum. With 0, terms go straight to `sums`.
  unsigned flag_offset, value_offset, array_stride;
  unsigned partial_count;
  unsigned replica_stride;  ///< In bytes. There are as many replicas as of `sums`.
  std::uint32_t* ticket;
  void* partials;
  char* replica_values;
  char* kept;  ///< Each thread's accumulators, if they are too large for local memory.
  GridWords sums;
  std::int64_t* totals;   ///< Exact digits on their way to be rounded on the device.
  std::uint64_t* outbox;  ///< Records: the values' words, the digits' halves, and any receipt.

  REDUCEX_IMPL_FORCEINLINE bool hands_over() const {
    return route == Route::last_block || route == Route::next_pass;
  }
  unsigned records() const { return route == Route::host ? partial_count : 1; }
};

/// What the compiler knows of one call site.
struct KernelShape {
  Kernel kernel;
  bool only_collects;  ///< Kokkos's kernel reduces, and ours finishes.
  std::size_t value_bytes;
  std::size_t array_element_bytes;  ///< 0 unless the value is an array, kept in shared memory.
  unsigned digits;
  unsigned least_banks;  ///< That the kernel is compiled for. With 0 it can do without a BlockSum.
  std::size_t kept_bytes;  ///< For each thread in `Plan::kept`.
  bool has_atomics, has_final, results_on_host, results_on_device;
};

/// Turns the hints into what one kernel can do on this device, and then runs its passes.
class Planner {
 public:
  /// Throws std::invalid_argument for a hint in the code that cannot be met.
  Planner(Launcher& launcher, const KernelShape& shape);

  /// Takes the addresses of the kernel's other arguments.
  void run(const void* functor, const void* reduction, const void* walk);
  /// Waits for the records. Copies their values, in whole words, and adds their digits to `totals`.
  void receive(std::byte* values, std::int64_t* totals);

  Grid grid{};
  Plan plan{};

 private:
  void lay_out_block();
  void choose_route();
  bool writes_to_deliver() const;
  void bind_buffers();

  Launcher& m_launcher;
  KernelShape m_shape;
};

}  // namespace ReduceX::Impl::Gpu
