#pragma once

// How blocks hand their results to the one that finishes, and that to the host.
//
// Results need no order, as each word shows by itself that it is complete: a value by its stamp, an
// exact sum by its count of arrivals. The last block rereads a word until it is. It waits only for
// blocks that have their tickets, and so are running and wait for nothing.
//
// Whatever else the threads have written is visible to the host once it has the *receipt*. In the
// terms of PTX's memory model, a write precedes the host's reads in causality order by this chain:
//   1. Its thread passes a barrier, with which it synchronizes with the block's last thread.
//   2. That one fences at device scope, and takes a ticket: a release pattern.
//   3. Tickets are read-modify-writes of one word, so the last is observed after all the others.
//      Its thread fences at system scope, which ends an acquire pattern with each of them.
//   4. The same fence and the receipt are a release pattern, and the host's load acquires.
// A block with no ticket to take starts at 4. Earlier work in the stream had ended before the
// kernel began, and so precedes 1. Work that the host starts afterwards, on any stream, follows 4.
//
// A call that has all its words may hand its buffers to any stream, though the kernel still runs.
// What is left there is cleared by the very atomics whose results make those words. A later
// kernel's atomic could come before one of them only by helping to cause its own launch, which the
// model forbids as a value out of thin air. Any other write to the buffers precedes the receipt.

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <ReduceX/collective/Lanes.hpp>

namespace ReduceX::Impl::Gpu {

/// What a block's ticket orders.
enum class Order : std::uint8_t {
  nothing,
  for_receipt,  ///< What the block wrote before its last barrier precedes the last block's receipt.
  for_last_block  ///< All that it has written precedes all that the last block does next.
};

/// It takes the ticket and sends the receipt, while the first threads see to the results.
template <class Device>
REDUCEX_IMPL_DEVICE bool is_last_thread() {
  return Device::thread() + 1 == Device::threads();
}

/// Whether this block is the last of `expected` to get here, which leaves `arrivals` zero. All the
/// block's threads call this. `is_last` is a word of shared memory.
template <class Device>
REDUCEX_IMPL_DEVICE bool arrives_last(unsigned* arrivals, unsigned expected, unsigned& is_last,
                                      Order order = Order::for_last_block) {
  if (order != Order::nothing && !Device::barrier_awaits_writes) {
    Device::device_fence(), Device::barrier();
  } else if (order == Order::for_last_block) {
    Device::barrier();
  }
  if (is_last_thread<Device>()) {
    if (order != Order::nothing) Device::device_fence();
    const bool last = Device::count_up(arrivals, expected - 1) == expected - 1;
    if (last && order == Order::for_last_block) Device::device_fence();
    is_last = last ? 1 : 0;
  }
  Device::barrier();
  return is_last != 0;
}

/// All threads of a block call this, after a barrier, or as the last to arrive.
template <class Device>
REDUCEX_IMPL_DEVICE void send_receipt(std::uint64_t* place, std::uint32_t stamp) {
  if constexpr (!Device::barrier_awaits_writes) Device::system_fence(), Device::barrier();
  if (is_last_thread<Device>())
    Device::system_fence(), Device::store_for_host(place, stamped_word(stamp, 0));
}

// The places for the words of ordinary values. Each has `store(index, word)`, and
// `try_load(index, word)`, which tells whether the word is there yet.

template <class Device>
struct PlainWords {
  static constexpr bool is_for_host = false;
  void* base;

  REDUCEX_IMPL_DEVICE void store(std::size_t index, std::uint32_t word) const {
    Device::store(static_cast<std::uint32_t*>(base) + index, word);
  }
  REDUCEX_IMPL_DEVICE bool try_load(std::size_t index, std::uint32_t& word) const {
    word = Device::load(static_cast<std::uint32_t*>(base) + index);
    return true;
  }
};

/// `ForHost`, these are a Launcher's outbox.
template <class Device, bool ForHost = false>
struct StampedWords {
  static constexpr bool is_for_host = ForHost;
  void* base;
  std::uint32_t stamp;

  REDUCEX_IMPL_DEVICE void store(std::size_t index, std::uint32_t word) const {
    std::uint64_t* const to = static_cast<std::uint64_t*>(base) + index;
    ForHost ? Device::store_for_host(to, stamped_word(stamp, word))
            : Device::store(to, stamped_word(stamp, word));
  }
  REDUCEX_IMPL_DEVICE bool try_load(std::size_t index, std::uint32_t& word) const {
    const std::uint64_t both = Device::load(static_cast<std::uint64_t*>(base) + index);
    word = static_cast<std::uint32_t>(both);
    return has_stamp(both, stamp);
  }
};

/// One thread stores a value at such a place, from word number `first`.
template <class Place, class Value>
REDUCEX_IMPL_DEVICE void store_value(const Place& place, std::size_t first, const Value& value) {
  const auto packed = Packed<Value>::of(value);
  REDUCEX_IMPL_UNROLL
  for (unsigned w = 0; w < packed.count; ++w) place.store(first + w, packed.word[w]);
}

/// It waits until the value is there. All loads go out before any is checked.
template <class Device, class Place, class Value>
REDUCEX_IMPL_DEVICE void load_value(const Place& place, std::size_t first, Value& value) {
  Packed<Value> packed;
  for (bool complete = false; !complete; Device::pause()) {
    complete = true;
    REDUCEX_IMPL_UNROLL
    for (unsigned w = 0; w < packed.count; ++w)
      complete &= place.try_load(first + w, packed.word[w]);
  }
  packed.unpack(value);
}

template <class Value>
Value receive(Launcher& launcher) {
  Packed<Value> packed{};
  launcher.receive(packed.count, [&](std::size_t k, std::uint32_t word) { packed.word[k] = word; });
  return bit_cast<Value>(packed);
}

}  // namespace ReduceX::Impl::Gpu
