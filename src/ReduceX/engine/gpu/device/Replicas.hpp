#pragma once

// The ordinary values of the atomic finishes: copies of them, a cache line apart.

#include <ReduceX/engine/gpu/device/Protocol.hpp>
#include <ReduceX/engine/parts/Reduction.hpp>

namespace ReduceX::Impl::Gpu {

template <class Device, class F, class Part, class T>
REDUCEX_IMPL_DEVICE void atomic_join([[maybe_unused]] const F& functor,
                                     [[maybe_unused]] const Part& part, T& target, T value) {
  if constexpr (Part::is_sum) {
    Device::add(&target, value);
  } else {
    // Most blocks change no minimum or maximum, and so only read.
    using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    auto* const word = reinterpret_cast<Word*>(&target);
    for (Word seen = Device::load(word);;) {
      auto joined = bit_cast<T>(seen);
      part.join(functor, joined, value);
      if (bit_cast<Word>(joined) == seen) return;
      const Word found = Device::compare_exchange(word, seen, bit_cast<Word>(joined));
      if (found == seen) return;
      seen = found;
    }
  }
}

/// Thread 0 joins its block's values into the block's replica.
template <class Device, class F, class Reduction>
REDUCEX_IMPL_DEVICE void join_into_replica(const Plan& plan, const F& functor,
                                           const Reduction& reduction,
                                           const typename Reduction::Values& values) {
  if (Device::thread() != 0) return;
  auto& replica = Reduction::values_at(plan.replicas +
                                       Device::block() % plan.replica_count * plan.replica_stride);
  reduction.template for_each<false>([&](auto i, const auto& part) {
    Gpu::atomic_join<Device>(functor, part, Impl::get<decltype(i)::value>(replica),
                             Impl::get<decltype(i)::value>(values));
  });
}

/// Sets every replica to the identity. Thread t does those that it reads in `gather`.
template <class Device, class F, class Reduction>
REDUCEX_IMPL_DEVICE void reset_replicas(const Plan& plan, const F& functor,
                                        const Reduction& reduction) {
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned r = Device::thread(); r < plan.replica_count; r += Device::threads()) {
    reduction.init(functor, Reduction::values_at(plan.replicas + r * plan.replica_stride));
  }
}

}  // namespace ReduceX::Impl::Gpu
