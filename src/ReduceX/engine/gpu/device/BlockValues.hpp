#pragma once

// A block's ordinary values. Both classes have the same members, which all threads call together:
//   combine   joins the threads' values, in a fixed order, into thread 0's;
//   store     writes those as 32-bit words, from word number `first`;
//   send      writes them for the host;
//   gather    replaces them by the join of `count` stored ones, `stride` words apart.

#include <ReduceX/engine/gpu/device/Protocol.hpp>
#include <ReduceX/exact/FloatFormat.hpp>

namespace ReduceX::Impl::Gpu {

/// The threads of the calling thread's warp that exist.
template <class Device>
REDUCEX_IMPL_DEVICE unsigned lanes_in_warp() {
  const unsigned rest =
      Device::threads() - Device::thread() / Device::warp_size() * Device::warp_size();
  return rest < Device::warp_size() ? rest : Device::warp_size();
}

/// Values whose size the compiler knows, in registers.
template <class Device, class F, class Reduction>
class RegisterValues {
  using Values = typename Reduction::Values;
  static constexpr unsigned word_count = words_in(sizeof(Values));
  struct Words {
    std::uint32_t word[word_count];
  };

 public:
  REDUCEX_IMPL_DEVICE RegisterValues(const Plan& plan, const F& functor, const Reduction& reduction)
      : m_functor(functor),
        m_reduction(reduction),
        m_warp_slots(reinterpret_cast<Words*>(Device::shared() + plan.value_offset)) {
    reduction.init(functor, values);
  }

  REDUCEX_IMPL_DEVICE void combine() {
    const unsigned thread = Device::thread();
    const unsigned warps = (Device::threads() - 1) / Device::warp_size() + 1;
    combine_warp(lanes_in_warp<Device>());
    if (thread % Device::warp_size() == 0) m_warp_slots[thread / Device::warp_size()] = packed();
    Device::barrier();
    if (thread < warps) {
      unpack(m_warp_slots[thread], values);
      combine_warp(warps);
    }
  }

  template <class Place>
  REDUCEX_IMPL_DEVICE void store(const Place& place, std::size_t first) const {
    if (Device::thread() != 0) return;
    const Words words = packed();
    REDUCEX_IMPL_UNROLL
    for (unsigned w = 0; w < word_count; ++w) place.store(first + w, words.word[w]);
  }

  /// Neighbouring threads store neighbouring words, which makes one packet of them on the bus.
  REDUCEX_IMPL_DEVICE void send(const Outbox<Device>& outbox) const {
    if (Device::thread() == 0) m_warp_slots[0] = packed();
    Device::barrier();
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned w = Device::thread(); w < word_count; w += Device::threads())
      outbox.store(w, m_warp_slots[0].word[w]);
  }

  /// A barrier has come between this and the last `combine`.
  template <class Place>
  REDUCEX_IMPL_DEVICE void gather(const Place& place, unsigned count, unsigned stride) {
    m_reduction.init(m_functor, values);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < count; i += Device::threads()) {
      Words words;
      // All loads go out before any is checked.
      for (bool complete = false; !complete; Device::pause()) {
        complete = true;
        REDUCEX_IMPL_UNROLL
        for (unsigned w = 0; w < word_count; ++w) {
          complete &= place.try_load(std::size_t{i} * stride + w, words.word[w]);
        }
      }
      count == 1 ? unpack(words, values) : join(words);
    }
    combine();
  }

  Values values;

 private:
  REDUCEX_IMPL_DEVICE Words packed() const {
    Words words{};
    Impl::copy_bytes(&words, &values, sizeof values);
    return words;
  }

  REDUCEX_IMPL_DEVICE static void unpack(const Words& words, Values& into) {
    Impl::copy_bytes(&into, &words, sizeof into);
  }

  REDUCEX_IMPL_DEVICE void join(const Words& words) {
    Values other;
    unpack(words, other);
    m_reduction.join(m_functor, values, other);
  }

  /// The first `lanes` threads of a warp call this.
  REDUCEX_IMPL_DEVICE void combine_warp(unsigned lanes) {
    const unsigned lane = Device::thread() % Device::warp_size();
    const auto step = [&](unsigned distance, unsigned width) REDUCEX_IMPL_INLINE_LAMBDA {
      Words words = packed();
      Device::shuffle_down(words.word, distance, width);
      if (lane + distance < width) join(words);
    };
    // A whole warp's steps are constants, which takes latency off every small reduction.
    if (word_count <= 8 && lanes == Device::warp_size()) {
      for (unsigned distance = 1; distance < Device::warp_size(); distance *= 2)
        step(distance, Device::warp_size());
    } else {
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned distance = 1; distance < lanes; distance *= 2) step(distance, lanes);
    }
  }

  const F& m_functor;
  const Reduction& m_reduction;
  Words* m_warp_slots;
};

/// An array of run-time length, in a slot of shared memory for each thread, and at least two.
template <class Device, class F, class Reduction>
class SharedValues {
 public:
  REDUCEX_IMPL_DEVICE SharedValues(const Plan& plan, const F& functor, const Reduction& reduction)
      : m_functor(functor),
        m_reduction(reduction),
        m_slots(Device::shared() + plan.value_offset),
        m_stride(plan.array_stride),
        m_words(words_in(reduction.value_bytes())) {
    values = Reduction::values_at(slot(Device::thread()));
    reduction.init(functor, values);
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

  REDUCEX_IMPL_DEVICE void send(const Outbox<Device>& outbox) const { store(outbox, 0); }

  template <class Place>
  REDUCEX_IMPL_DEVICE void gather(const Place& place, unsigned count, unsigned stride) {
    if (Device::thread() == 0) m_reduction.init(m_functor, values);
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

  typename Reduction::Values values;

 private:
  REDUCEX_IMPL_DEVICE char* slot(unsigned index) const { return m_slots + index * m_stride; }

  REDUCEX_IMPL_DEVICE void combine(unsigned slots) {
    Device::barrier();
    while (slots > 1) {
      const unsigned half = (slots + 1) / 2;
      if (Device::thread() + half < slots) {
        m_reduction.join(m_functor, values, Reduction::values_at(slot(Device::thread() + half)));
      }
      Device::barrier();
      slots = half;
    }
  }

  const F& m_functor;
  const Reduction& m_reduction;
  char* m_slots;
  unsigned m_stride;
  unsigned m_words;
};

template <class Device, class F, class Reduction>
using BlockValues = std::conditional_t<Reduction::is_array, SharedValues<Device, F, Reduction>,
                                       RegisterValues<Device, F, Reduction>>;

}  // namespace ReduceX::Impl::Gpu
