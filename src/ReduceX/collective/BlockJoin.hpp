#pragma once

// Joins of any value across a block, by `join.init(value)` and `join(value, other)`. Both classes
// have the same members, which all threads call together:
//   combine   joins the threads' values, in a fixed order, into thread 0's;
//   store     writes that as 32-bit words to a place of Handover.hpp, from word number `first`;
//   gather    replaces it by the join of `count` stored ones, `stride` words apart.

#include <ReduceX/collective/Handover.hpp>

namespace ReduceX::Impl::Gpu {

/// A value whose size the compiler knows, in registers. `shared` has room for one for each warp.
template <class Device, class T, class Join>
class BlockJoin {
 public:
  REDUCEX_IMPL_DEVICE BlockJoin(const Join& join, char* shared)
      : m_join(join), m_slots(reinterpret_cast<Packed<T>*>(shared)) {
    join.init(value);
  }

  REDUCEX_IMPL_DEVICE void combine() {
    const unsigned thread = Device::thread();
    const unsigned warps = (Device::threads() - 1) / Device::warp_size() + 1;
    Lanes<Device>::warp_of(thread, Device::threads()).join_to_first(value, m_join);
    if (thread % Device::warp_size() == 0)
      m_slots[thread / Device::warp_size()] = Packed<T>::of(value);
    Device::barrier();
    if (thread < warps) {
      m_slots[thread].unpack(value);
      Lanes<Device>{0, warps, thread}.join_to_first(value, m_join);
    }
  }

  template <class Place>
  REDUCEX_IMPL_DEVICE void store(const Place& place, std::size_t first) const {
    if constexpr (Place::is_for_host) {
      // Neighbouring threads store neighbouring words, which makes one packet of them on the bus.
      if (Device::thread() == 0) m_slots[0] = Packed<T>::of(value);
      Device::barrier();
      for_block<Device>(Packed<T>::count,
                        [&](unsigned w) { place.store(first + w, m_slots[0].word[w]); });
    } else if (Device::thread() == 0) {
      Gpu::store_value(place, first, value);
    }
  }

  /// A barrier has come between this and the last `combine`.
  template <class Place>
  REDUCEX_IMPL_DEVICE void gather(const Place& place, unsigned count, unsigned stride) {
    m_join.init(value);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < count; i += Device::threads()) {
      T other;
      Gpu::load_value<Device>(place, std::size_t{i} * stride, other);
      count == 1 ? Packed<T>::of(other).unpack(value) : m_join(value, other);
    }
    combine();
  }

  T value;

 private:
  Join m_join;
  Packed<T>* m_slots;
};

/// An array of `words` words, to which T points: `join.at(memory)` makes one. `shared` has a slot
/// of `stride` bytes for each thread, and at least two.
template <class Device, class T, class Join>
class BlockArrayJoin {
 public:
  REDUCEX_IMPL_DEVICE BlockArrayJoin(const Join& join, char* shared, unsigned stride,
                                     unsigned words)
      : m_join(join), m_slots(shared), m_stride(stride), m_words(words) {
    value = join.at(slot(Device::thread()));
    join.init(value);
  }

  REDUCEX_IMPL_DEVICE void combine() { combine(Device::threads()); }

  template <class Place>
  REDUCEX_IMPL_DEVICE void store(const Place& place, std::size_t first) const {
    Device::barrier();
    for (unsigned w = Device::thread(); w < m_words; w += Device::threads()) {
      std::uint32_t word;
      Impl::copy_bytes(&word, slot(0) + 4 * w, 4);
      place.store(first + w, word);
    }
  }

  template <class Place>
  REDUCEX_IMPL_DEVICE void gather(const Place& place, unsigned count, unsigned stride) {
    if (Device::thread() == 0) m_join.init(value);
    const unsigned room = Device::threads() > 1 ? Device::threads() - 1 : 1;
    for (unsigned first = 0; first < count; first += room) {
      const unsigned group = count - first < room ? count - first : room;
      for (unsigned i = Device::thread(); i < group * m_words; i += Device::threads()) {
        const unsigned member = i / m_words;
        const unsigned w = i % m_words;
        std::uint32_t word;
        while (!place.try_load(std::size_t{first + member} * stride + w, word)) Device::pause();
        Impl::copy_bytes(slot(member + 1) + 4 * w, &word, 4);
      }
      combine(group + 1);
    }
  }

  T value;

 private:
  REDUCEX_IMPL_DEVICE char* slot(unsigned index) const { return m_slots + index * m_stride; }

  REDUCEX_IMPL_DEVICE void combine(unsigned slots) {
    Device::barrier();
    for (unsigned half; slots > 1; slots = half, Device::barrier()) {
      half = (slots + 1) / 2;
      if (Device::thread() + half < slots) m_join(value, m_join.at(slot(Device::thread() + half)));
    }
  }

  Join m_join;
  char* m_slots;
  unsigned m_stride;
  unsigned m_words;
};

}  // namespace ReduceX::Impl::Gpu
