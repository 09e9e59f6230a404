#pragma once

#include <ReduceX/number/FloatFormat.hpp>

namespace ReduceX::Impl::Gpu {

/// One part's value in a replica. Its bits are flipped by the identity's, of which a sum's has
/// none. So all-zero bytes stand for any identity, and no launch has to set replicas up.
template <class Device, class F, class Part>
struct Replica {
  using T = typename Part::Value;
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const F& functor;
  const Part& part;
  T& place;

  REDUCEX_IMPL_DEVICE void join(T value) const {
    if constexpr (Part::is_sum) {
      Device::add(&place, value);
    } else {
      // Most blocks change no minimum or maximum, and so only read.
      for (Word seen = Device::load(word()), expected = ~seen; seen != expected;) {
        auto joined = bit_cast<T>(seen ^ identity());
        part.join(functor, joined, value);
        expected = seen;
        if (const Word next = bit_cast<Word>(joined) ^ identity(); next != seen)
          seen = Device::compare_exchange(word(), expected, next);
      }
    }
  }
  /// It leaves zeros for the next call.
  REDUCEX_IMPL_DEVICE T take() const {
    return bit_cast<T>(Device::exchange(word(), Word{0}) ^ identity());
  }

  REDUCEX_IMPL_DEVICE Word* word() const { return reinterpret_cast<Word*>(&place); }
  REDUCEX_IMPL_DEVICE Word identity() const {
    T value;
    part.init(functor, value);
    return bit_cast<Word>(value);
  }
};

}  // namespace ReduceX::Impl::Gpu
