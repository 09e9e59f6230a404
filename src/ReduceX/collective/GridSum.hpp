#pragma once

#include <ReduceX/number/DigitRow.hpp>

namespace ReduceX::Impl::Gpu {

/// A counted word keeps the number of blocks that have added to it in its low bits. A block adds
/// less than 2^37 in magnitude, so the rest of the word holds any such total.
inline constexpr int count_bits = 13;
inline constexpr unsigned max_counted_blocks = 1U << (count_bits - 1);

/// The memory of a GridSum. All of it is zero between calls.
struct GridWords {
  std::uint64_t* words;   ///< For each replica, a word for each digit, and one more.
  std::uint64_t* folded;  ///< As many as a replica has, where several are added up.
  unsigned replicas, stride;
};

/// Exact sums of a whole grid, as 64-bit words in global memory. They are fed either by each
/// block's totals, or by any thread's terms. One block then takes them, in the same launch (see
/// Handover.hpp) or a later one. Only totals can be `counted`, which lets it do without a fence.
template <class Device>
class GridSum {
 public:
  /// What is added through this object goes to the replica whose `turn` it is.
  REDUCEX_IMPL_DEVICE GridSum(const GridWords& memory, bool counted, unsigned turn)
      : m_memory(memory), m_counted(counted), m_turn(turn) {}

  /// Each block calls this once for each digit, with its number as its turn.
  REDUCEX_IMPL_DEVICE void add_total(unsigned digit, std::int64_t total) const {
    const auto word = static_cast<std::uint64_t>(total);
    add(own(digit), m_counted ? (word << count_bits) + 1 : word);
  }

  /// The sum from digit `first` on. It waits for nothing, so a replica takes only 2^30 terms.
  template <class Fixed>
  REDUCEX_IMPL_DEVICE auto row(unsigned first) const {
    return DigitRow<Fixed, AddUnread>{own(first), {}};
  }

  /// All threads of the block that takes the sums call this, and then `total` once a digit.
  REDUCEX_IMPL_DEVICE void fold(unsigned digits) const {
    if (m_memory.replicas == 1) return;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < m_memory.replicas * digits; i += Device::threads()) {
      // Replicas may be nearly full, so carry while adding them. A small total has no carry, which
      // keeps a sum's top digit and its counts of specials apart.
      Carry<digit_bits, true> carry;
      add(m_memory.folded + i % digits,
          static_cast<std::uint64_t>(carry(take(i / digits, i % digits))));
      add(m_memory.folded + i % digits + 1, static_cast<std::uint64_t>(carry.rest));
    }
    Device::barrier();
  }

  REDUCEX_IMPL_DEVICE std::int64_t total(unsigned digit) const {
    if (m_memory.replicas == 1) return take(0, digit);
    return static_cast<std::int64_t>(Device::exchange(m_memory.folded + digit, std::uint64_t{0}));
  }

 private:
  struct AddUnread {
    REDUCEX_IMPL_DEVICE Change operator()(std::uint64_t* word, std::uint64_t value) const {
      return Device::add(word, value), Change{};
    }
  };

  REDUCEX_IMPL_DEVICE std::uint64_t* place(unsigned replica, unsigned digit) const {
    return m_memory.words + std::size_t{replica} * m_memory.stride + digit;
  }
  REDUCEX_IMPL_DEVICE std::uint64_t* own(unsigned digit) const {
    return place(m_turn % m_memory.replicas, digit);
  }
  REDUCEX_IMPL_DEVICE static void add(std::uint64_t* word, std::uint64_t value) {
    if (value != 0) Device::add(word, value);
  }

  /// Waits until a word is complete, and leaves zero there for the next call.
  REDUCEX_IMPL_DEVICE std::int64_t take(unsigned replica, unsigned digit) const {
    std::uint64_t word = Device::exchange(place(replica, digit), std::uint64_t{0});
    if (m_counted) {
      const unsigned arrivals = (Device::blocks() - 1 - replica) / m_memory.replicas + 1;
      for (; word % (1U << count_bits) != arrivals; Device::pause())
        word += Device::exchange(place(replica, digit), std::uint64_t{0});
    }
    return static_cast<std::int64_t>(word) >> (m_counted ? count_bits : 0);
  }

  const GridWords& m_memory;
  bool m_counted;
  unsigned m_turn;
};

}  // namespace ReduceX::Impl::Gpu
