#pragma once

#include <ReduceX/number/FloatFormat.hpp>

namespace ReduceX::Impl::Gpu {

REDUCEX_IMPL_FORCEINLINE constexpr unsigned words_in(std::size_t bytes) {
  return static_cast<unsigned>((bytes + 3) / 4);
}

/// A value as the 32-bit words in which it moves between threads.
template <class T>
struct Packed {
  static constexpr unsigned count = words_in(sizeof(T));
  std::uint32_t word[count];

  REDUCEX_IMPL_DEVICE static Packed of(const T& value) {
    Packed packed{};
    Impl::copy_bytes(&packed, &value, sizeof value);
    return packed;
  }
  REDUCEX_IMPL_DEVICE void unpack(T& value) const { Impl::copy_bytes(&value, this, sizeof value); }
};

/// The threads of the calling thread's warp that exist.
template <class Device>
REDUCEX_IMPL_DEVICE unsigned lanes_in_warp() {
  const unsigned rest =
      Device::threads() - Device::thread() / Device::warp_size() * Device::warp_size();
  return rest < Device::warp_size() ? rest : Device::warp_size();
}

/// The first `lanes` threads of a warp call this. The first of each `group` of them ends with the
/// `join(value, other)` of that group's values, in a fixed order. `group` is `lanes` or a power of
/// two.
template <class Device, class T, class Join>
REDUCEX_IMPL_DEVICE void join_in_warp(T& value, unsigned lanes, unsigned group, const Join& join) {
  const unsigned lane = Device::thread() % Device::warp_size();
  const auto step = [&](unsigned distance, unsigned width) REDUCEX_IMPL_INLINED {
    auto packed = Packed<T>::of(value);
    Device::shuffle_down(packed.word, distance, width);
    T other;
    packed.unpack(other);
    if (lane + distance < width) join(value, other);
  };
  // A whole warp's steps are constants, which takes latency off every small reduction.
  if (Packed<T>::count <= 8 && group == Device::warp_size()) {
    for (unsigned distance = 1; distance < Device::warp_size(); distance *= 2)
      step(distance, Device::warp_size());
  } else {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned distance = 1; distance < group; distance *= 2) step(distance, lanes);
  }
}

}  // namespace ReduceX::Impl::Gpu
