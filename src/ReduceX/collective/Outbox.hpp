#pragma once

// One value's way from a kernel to the host, through an outbox of `Packed<Value>::count` words.

#include <ReduceX/backend/gpu/Launcher.hpp>
#include <ReduceX/collective/Handover.hpp>
#include <ReduceX/collective/WarpJoin.hpp>

namespace ReduceX::Impl::Gpu {

/// One thread calls this.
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
