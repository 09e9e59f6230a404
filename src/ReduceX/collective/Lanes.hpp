#pragma once

#include <ReduceX/Meta.hpp>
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

inline constexpr unsigned max_warps = 32;  // In a block.

/// The join of a group, unless it is given another.
struct Add {
  template <class T>
  REDUCEX_IMPL_FORCEINLINE void operator()(T& sum, const T& more) const {
    sum.add(more);
  }
};

template <class T>
struct Scanned {
  T before, all;
};

template <class Device>
REDUCEX_IMPL_DEVICE unsigned lane_of() {
  return Device::thread() % Device::warp_size();
}

/// The block's threads share out the calls `visit(i)` for i below `count`.
template <class Device, class Visit>
REDUCEX_IMPL_DEVICE void for_block(unsigned count, const Visit& visit) {
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned i = Device::thread(); i < count; i += Device::threads()) visit(i);
}

/// The number of the first lane that a vote has, or the warp's size if it has none.
template <class Device>
REDUCEX_IMPL_DEVICE unsigned first_lane(std::uint64_t votes) {
  return votes == 0 ? Device::warp_size()
                    : static_cast<unsigned>(bit_width(votes & (0 - votes)) - 1);
}

/// The `value` of lane `from`. It means nothing unless that is one of the `callers`.
template <class Device, class T>
REDUCEX_IMPL_DEVICE T shuffled(const T& value, unsigned from, typename Device::Mask callers) {
  auto packed = Packed<T>::of(value);
  Device::shuffle(packed.word, from, callers);
  T other;
  packed.unpack(other);
  return other;
}

/// A group, as Groups.hpp describes it, of `count` neighbouring lanes of a warp, from number
/// `first`. The warp's others may be anywhere. With a `step`, only lanes so far apart meet.
template <class Device>
struct Lanes {
  static constexpr int size_bits = 6;  ///< There are at most 2^size_bits members.
  unsigned first, count, own;

  /// The calling thread's group, where each has a power of two of the block's `thread` numbers.
  REDUCEX_IMPL_DEVICE static Lanes of(unsigned thread = Device::thread(),
                                      unsigned count = Device::warp_size()) {
    return {thread % Device::warp_size() & (0 - count), count, thread & (count - 1)};
  }
  /// Those lanes of the caller's warp that exist, among so many `threads`.
  REDUCEX_IMPL_DEVICE static Lanes warp_of(unsigned thread, unsigned threads) {
    const unsigned size = Device::warp_size(), rest = threads - thread / size * size;
    return {0, rest < size ? rest : size, thread % size};
  }

  REDUCEX_IMPL_DEVICE unsigned rank() const { return own; }
  REDUCEX_IMPL_DEVICE unsigned size() const { return count; }
  REDUCEX_IMPL_DEVICE bool any(bool yes) const { return Device::any(yes, mask()); }
  REDUCEX_IMPL_DEVICE void barrier() const { Device::lane_barrier(mask()); }
  REDUCEX_IMPL_DEVICE auto mask() const {
    return ~typename Device::Mask{0} >> (8 * sizeof(typename Device::Mask) - count) << first;
  }

  /// The value of another member. It means nothing if there is no such rank.
  template <class T>
  REDUCEX_IMPL_DEVICE T of_rank(unsigned rank, const T& value) const {
    return Gpu::shuffled<Device>(value, first + rank, mask());
  }

  /// Only for a `count` that is a power of two.
  template <class T, class Join = Add>
  REDUCEX_IMPL_DEVICE T reduce(T value, const Join& join = {}) const {
    join_to_first<true>(value, join);
    return value;
  }

  /// Leaves rank 0 with the join of all, in the order of their ranks.
  template <bool IsPowerOfTwo = false, class T, class Join>
  REDUCEX_IMPL_DEVICE void join_to_first(T& value, const Join& join, unsigned step = 1) const {
    for_each_distance<T>(step, [&](unsigned distance, const Lanes& lanes) REDUCEX_IMPL_INLINED {
      const T other = lanes.of_rank(lanes.own ^ distance, value);
      if (IsPowerOfTwo || (own ^ distance) < count) join(value, other);
    });
  }

  template <class T>
  REDUCEX_IMPL_DEVICE Scanned<T> scan(T value) const {
    const T before = scan_through(value);
    return {before, of_rank(count - 1, value)};
  }

  /// Leaves the join through its own in `value`, and returns that before it.
  template <class T>
  REDUCEX_IMPL_DEVICE T scan_through(T& value, unsigned step = 1) const {
    for_each_distance<T>(step, [&](unsigned distance, const Lanes& lanes) REDUCEX_IMPL_INLINED {
      const T other = lanes.of_rank(lanes.own - distance, value);
      value.add(own >= distance ? other : T{});
    });
    const T before = of_rank(own - step, value);
    return own >= step ? before : T{};
  }

 private:
  /// If the whole warp is here, the mask of the shuffles is a constant, which makes them cheaper.
  /// A large T is not worth that code.
  template <class T, class Visit>
  REDUCEX_IMPL_DEVICE void for_each_distance(unsigned step, const Visit& visit) const {
    constexpr bool is_small = sizeof(T) <= 32;
    const Lanes whole{0, Device::warp_size(), first + own};
    if (is_small && step == 1 && count == whole.count) {
      REDUCEX_IMPL_UNROLL
      for (unsigned distance = 1; distance < whole.count; distance *= 2) visit(distance, whole);
    } else if (is_small && Device::is_whole_warp()) {
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned distance = step; distance < count; distance *= 2) visit(distance, whole);
    } else {
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned distance = step; distance < count; distance *= 2) visit(distance, *this);
    }
  }
};

}  // namespace ReduceX::Impl::Gpu
