#pragma once

// How blocks hand their results to the one that finishes, and that to the host.
//
// Under Fence::device: write, barrier, fence, ticket; and the last block fences before it reads.
// Under Fence::block nothing is ordered, so each word shows by itself that it is complete: a
// value by its stamp, an exact sum by its count of arrivals. The last block rereads a word until it
// is. It waits only for blocks that have their tickets, and so are running and wait for nothing.

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <ReduceX/collective/Lanes.hpp>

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

/// One thread sends a value to the host, through an outbox of `Packed<Value>::count` words.
template <class Device, class Value>
REDUCEX_IMPL_DEVICE void send(std::uint64_t* outbox, std::uint32_t stamp, const Value& value) {
  const auto packed = Packed<Value>::of(value);
  for (unsigned k = 0; k < Packed<Value>::count; ++k)
    StampedWords<Device, true>{outbox, stamp}.store(k, packed.word[k]);
}

template <class Value>
Value receive(Launcher& launcher) {
  Packed<Value> packed{};
  for (std::uint32_t& word : packed.word) word = launcher.receive();
  return bit_cast<Value>(packed);
}

}  // namespace ReduceX::Impl::Gpu
