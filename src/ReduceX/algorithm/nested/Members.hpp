#pragma once

// The group of threads that shares a nested range, and the sum of their sums.

#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/collective/GroupSum.hpp>
#include <ReduceX/kokkos/NestedBox.hpp>

namespace ReduceX::Impl {

/// On a device with no engine, Kokkos joins the threads' values.
template <class Range>
struct JoinedByKokkos {
  const Range& range;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T reduce(T value) const {
    Impl::join_across(range, value, [](T& each) { each = {}; }, Gpu::Add{});
    return value;
  }
};

template <class Range>
inline constexpr bool is_gpu_range = SpaceTraits<typename Nesting<Range>::Space>::is_gpu;

template <class Range, class Device = DeviceOf<typename Nesting<Range>::Space>,
          Level level = Nesting<Range>::level>
REDUCEX_IMPL_DEVICE std::conditional_t<level == Level::lanes, Gpu::Lanes<Device>,
                                       Gpu::Team<Device, level == Level::both>>
gpu_members() {
  if constexpr (level == Level::lanes) return Gpu::vector_lanes<Device>();
  return {};
}

/// Calls `call(terms, indices...)` for each of the thread's indices, and then `add(terms)`. With a
/// `Batch` above 1, a GPU makes so many calls first, so that their loads overlap.
template <class Terms, unsigned Batch, class Range, class Call, class Add>
KOKKOS_FORCEINLINE_FUNCTION void for_own_terms(const Range& range, const Call& call,
                                               const Add& add) {
  if constexpr (Batch > 1 && in_device_code && !is_nested_box<Range> &&
                is_gpu_range<decltype(Impl::flattened(range))>) {
    using Index = typename Nesting<Range>::Index;
    using Offset = std::make_unsigned_t<decltype(+Index{})>;
    const auto members = Impl::gpu_members<Range>();
    const Offset start = static_cast<Offset>(range.start) + members.rank(),
                 count = static_cast<Offset>(range.end) - static_cast<Offset>(range.start);
    Offset left = range.start < range.end && members.rank() < count ? count - members.rank() : 0;
    if (count <= members.size()) {
      Terms terms;
      if (auto index = static_cast<Index>(start); left != 0) call(terms, index), add(terms);
      return;
    }
    REDUCEX_IMPL_NO_UNROLL
    for (Offset next = start; left != 0;) {
      Terms terms[Batch] = {};
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < Batch; ++k, next += members.size()) {
        auto index = static_cast<Index>(next);
        if (k * members.size() < left) call(terms[k], index);
      }
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned k = 0; k < Batch && left != 0; ++k) {
        add(Impl::shift_out(terms));
        left = left > members.size() ? left - members.size() : 0;
      }
    }
  } else {
    Impl::for_own_points(range, [&](auto... indices) REDUCEX_IMPL_INLINED {
      Terms terms;
      call(terms, indices...), add(terms);
    });
  }
}

/// Every thread of a range stores the sum of all their `own`, as number `c` of `output`.
template <class Range, class Sum, class Output>
KOKKOS_FORCEINLINE_FUNCTION void store_across(const Range& range, [[maybe_unused]] const Sum own,
                                              const Output& output, [[maybe_unused]] int c) {
  if constexpr (is_host_range<Range>) {
    if (Impl::is_alone(range)) return output.store(c, own);
    using Words = FixedPoint<typename Sum::Fixed>;
    Words all = own.words();
    Impl::join_across(range, all, [](Words& each) { each.clear(); }, Gpu::Add{});
    output.store(c, all);
  } else if constexpr (!is_gpu_range<Range>) {
    Gpu::store_exactly(JoinedByKokkos<Range>{range}, own.addends(), output, c);
  } else if constexpr (in_device_code) {
    Gpu::store_sum(Impl::gpu_members<Range>(), own, output, c);
  }
}

}  // namespace ReduceX::Impl
