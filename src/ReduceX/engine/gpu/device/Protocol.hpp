#pragma once

// How blocks hand their results to the one that finishes.
//
// Under Fence::device: write, barrier, fence, ticket; and the last block fences before it reads.
// Under Fence::block nothing is ordered, so each word shows by itself that it is complete: a
// partial by its tag, an exact sum by its count of arrivals. The last block rereads a word until it
// is. It waits only for blocks that have taken their tickets, which are running and wait for
// nothing.

#include <ReduceX/engine/gpu/Plan.hpp>
#include <ReduceX/exact/Span.hpp>
#include <ReduceX/tuning/Hints.hpp>

namespace ReduceX::Impl::Gpu {

/// Whether this block is the last of `expected` to get here. That one resets `arrivals`, and under
/// Fence::device sees all that the others wrote before. All the block's threads call this.
/// `is_last` is a word of shared memory.
template <class Device, Fence fence, class Count>
REDUCEX_IMPL_DEVICE bool arrives_last(Count* arrivals, Count expected, unsigned& is_last) {
  constexpr bool fenced = fence == Fence::device;
  if constexpr (fenced && !Device::barrier_awaits_writes) Device::device_fence();
  if constexpr (fenced) Device::barrier();
  if (Device::thread() == 0) {
    if constexpr (fenced) Device::device_fence();
    const bool last = Device::add(arrivals, Count{1}) == expected - 1;
    if (last) {
      Device::store(arrivals, Count{0});
      if constexpr (fenced) Device::device_fence();
    }
    is_last = last ? 1 : 0;
  }
  Device::barrier();
  return is_last != 0;
}

template <class Device, Fence fence>
REDUCEX_IMPL_DEVICE bool take_ticket(const Plan& plan) {
  return arrives_last<Device, fence>(
      plan.ticket, Device::blocks(),
      *reinterpret_cast<unsigned*>(Device::shared() + plan.flag_offset));
}

// The three places for the words of ordinary values. Each has `store(index, word)`, and
// `try_load(index, word)`, which tells whether the word is there yet.

template <class Device>
struct PlainWords {
  void* base;

  REDUCEX_IMPL_DEVICE void store(std::size_t index, std::uint32_t word) const {
    Device::store(static_cast<std::uint32_t*>(base) + index, word);
  }
  REDUCEX_IMPL_DEVICE bool try_load(std::size_t index, std::uint32_t& word) const {
    word = Device::load(static_cast<std::uint32_t*>(base) + index);
    return true;
  }
};

template <class Device>
struct TaggedWords {
  void* base;
  std::uint32_t tag;

  REDUCEX_IMPL_DEVICE void store(std::size_t index, std::uint32_t word) const {
    Device::store(static_cast<std::uint64_t*>(base) + index, tagged_word(tag, word));
  }
  REDUCEX_IMPL_DEVICE bool try_load(std::size_t index, std::uint32_t& word) const {
    const std::uint64_t both = Device::load(static_cast<std::uint64_t*>(base) + index);
    word = static_cast<std::uint32_t>(both);
    return has_tag(both, tag);
  }
};

template <class Device>
struct Outbox {
  std::uint64_t* base;
  std::uint32_t tag;

  REDUCEX_IMPL_DEVICE void store(std::size_t index, std::uint32_t word) const {
    Device::store_for_host(base + index, tagged_word(tag, word));
  }
};

template <class Device, Fence fence>
REDUCEX_IMPL_DEVICE auto partials_of(const Plan& plan) {
  if constexpr (fence == Fence::device) {
    return PlainWords<Device>{plan.partials};
  } else {
    return TaggedWords<Device>{plan.partials, plan.tag};
  }
}

/// The exact rows of all blocks, as 64-bit words in global memory.
template <class Device, Fence fence>
class RowSums {
 public:
  REDUCEX_IMPL_DEVICE explicit RowSums(const Plan& plan)
      : m_plan(plan), m_counted(fence == Fence::block && plan.route == Route::last_block) {}

  /// Each block calls this once for each row.
  REDUCEX_IMPL_DEVICE void publish(unsigned row, std::int64_t total) const {
    auto word = static_cast<std::uint64_t>(total);
    if (m_counted) word = (word << count_bits) + 1;
    if (word != 0) Device::add(place(Device::block() % m_plan.replica_count, row), word);
  }

  /// The finishing block calls this with all its threads, then `total` once for each row.
  REDUCEX_IMPL_DEVICE void fold(unsigned rows) const {
    if (m_plan.replica_count == 1) return;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < m_plan.replica_count * rows; i += Device::threads()) {
      const unsigned row = i % rows;
      const std::int64_t sum = take(i / rows, row);
      if (sum == 0) continue;
      // Replicas may be nearly full, so carry while adding them. A small sum has no carry, which
      // keeps a lane's top digit and its counts of specials apart.
      const std::int64_t low = static_cast<std::int32_t>(sum);
      Device::add(m_plan.folded + row, static_cast<std::uint64_t>(low));
      if (sum != low) {
        Device::add(m_plan.folded + row + 1, static_cast<std::uint64_t>((sum - low) >> digit_bits));
      }
    }
    Device::barrier();
  }

  REDUCEX_IMPL_DEVICE std::int64_t total(unsigned row) const {
    if (m_plan.replica_count == 1) return take(0, row);
    const std::uint64_t word = Device::load(m_plan.folded + row);
    Device::store(m_plan.folded + row, std::uint64_t{0});
    return static_cast<std::int64_t>(word);
  }

 private:
  REDUCEX_IMPL_DEVICE std::uint64_t* place(unsigned replica, unsigned row) const {
    return m_plan.sums + std::size_t{replica} * m_plan.sum_stride + row;
  }

  /// Waits until a word is complete, and leaves zero there for the next call.
  REDUCEX_IMPL_DEVICE std::int64_t take(unsigned replica, unsigned row) const {
    std::uint64_t word = Device::load(place(replica, row));
    if (m_counted) {
      const unsigned arrivals = (Device::blocks() - 1 - replica) / m_plan.replica_count + 1;
      while (word % (1U << count_bits) != arrivals) {
        Device::pause();
        word = Device::load(place(replica, row));
      }
    }
    if (word != 0) Device::store(place(replica, row), std::uint64_t{0});
    return static_cast<std::int64_t>(word) >> (m_counted ? count_bits : 0);
  }

  const Plan& m_plan;
  bool m_counted;
};

}  // namespace ReduceX::Impl::Gpu
