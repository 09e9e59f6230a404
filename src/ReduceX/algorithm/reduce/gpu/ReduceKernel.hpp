#pragma once

#include <ReduceX/algorithm/reduce/gpu/Partial.hpp>
#include <ReduceX/backend/gpu/Walk.hpp>

namespace ReduceX::Impl::Gpu {

/// How many indices a thread evaluates before it adds their terms. About 64 bytes of loads in
/// flight for each thread fill the memory bus.
template <class Reduction>
REDUCEX_IMPL_FUNCTION constexpr int unroll_for() {
  constexpr std::size_t value_bytes = sizeof(typename Reduction::Values);
  if constexpr (Reduction::max_term_bytes > 32) {
    return 1;
  } else if constexpr (Reduction::is_array || value_bytes > 128) {
    return 2;
  } else if constexpr (Reduction::has_exact) {
    return static_cast<int>(64 / Reduction::max_term_bytes);
  } else {
    return value_bytes <= 4 ? 16 : 8;
  }
}

/// The driver reserves a kernel's local memory for every thread that the device can hold. So large
/// accumulators are in a buffer instead, for only the threads of the launch.
template <class Reduction>
inline constexpr bool keeps_in_buffer = sizeof(typename Reduction::Kept) > 3584;

/// The one place where a GPU reduction over a range calls the user's functor.
template <class F, std::size_t... A, class... Indices, std::size_t... R, class... Parts,
          class Values, class Kept, class Terms>
REDUCEX_IMPL_DEVICE void call_functor(
    const F& functor, Leaves<std::index_sequence<A...>, Indices...> indices,
    const ReductionOf<std::index_sequence<R...>, Parts...>& reduction, Values& values, Kept& kept,
    Terms& terms) {
  REDUCEX_IMPL_MAY_NARROW
  functor(indices[At<A>{}]..., reduction.open(At<R>{}, values, kept, terms)...);
  REDUCEX_IMPL_END_NARROW
  reduction.close(values, kept, terms);
}

template <class Device, class F, class Reduction>
class ReduceKernel {
 public:
  template <class WalkType>
  REDUCEX_IMPL_DEVICE static void run(const Plan& plan,
                                      const FunctorArgument<F, Reduction>& argument,
                                      const Reduction& reduction, const WalkType& walk) {
    const F& functor = Gpu::unstage(argument);
    Own partial(plan, functor, reduction);

    if (!plan.is_second_pass) {
      // Evaluate.
      partial.clear();
      std::conditional_t<keeps_in_buffer<Reduction>, Nothing, Kept> local;
      Kept& kept = *static_cast<Kept*>(
          !keeps_in_buffer<Reduction>
              ? static_cast<void*>(&local)
              : plan.kept + (std::size_t{Device::block()} * Device::threads() + Device::thread()) *
                                sizeof(Kept));
      if constexpr (WalkType::may_have_slabs) {
        if (walk.slab_depth != 0)
          evaluate(Cursor<Device, Stretch::slabs, WalkType>(walk), functor, reduction, partial,
                   kept);
      }
      if constexpr (WalkType::unroll > 1) {
        if (!WalkType::may_have_slabs || walk.slab_depth == 0)
          evaluate(Cursor<Device, Stretch::tiles, WalkType>(walk), functor, reduction, partial,
                   kept);
      }
      evaluate(Cursor<Device, Stretch::stripes, WalkType>(walk), functor, reduction, partial, kept);

      // Combine in the block, and publish. Handover.hpp says what needs a fence.
      partial.combine();
      if (plan.hands_over()) {
        partial.publish();
        if (plan.route == Route::next_pass || !partial.is_last_block()) return;
      }
    }

    partial.finish();
  }

 private:
  using Own = Partial<Device, F, Reduction>;
  using Kept = typename Reduction::Kept;
  using Terms = typename Reduction::Terms;

  /// A round's functor calls all come before its atomics, so that their loads overlap.
  template <class CursorType>
  REDUCEX_IMPL_DEVICE static void evaluate(CursorType cursor, const F& functor,
                                           const Reduction& reduction, Own& partial, Kept& kept) {
    constexpr bool in_step = Reduction::has_exact && CursorType::unroll > 1;
    const auto lanes = Lanes<Device>::warp_of(Device::thread(), Device::threads()).mask();
    REDUCEX_IMPL_NO_UNROLL
    for (; cursor.has_round(); cursor.next_round()) {
      Terms terms[CursorType::unroll];
      REDUCEX_IMPL_UNROLL
      for (Terms& each : terms) {
        Gpu::call_functor(functor, cursor.take(), reduction, partial.values(), kept, each);
        partial.add_rest(kept);
      }
      // This keeps the compiler from saving registers by moving loads down among the atomics.
      if (in_step) Device::reconverge(lanes);
      partial.add(terms);
      // One rippling carry could otherwise leave the warp split for good.
      if (in_step) Device::reconverge(lanes);
    }
  }
};

/// The last step alone, after Kokkos's kernel has run a TeamPolicy.
template <class Device, class F, class Reduction>
struct CollectKernel {
  REDUCEX_IMPL_DEVICE static void run(const Plan& plan,
                                      const FunctorArgument<F, Reduction>& argument,
                                      const Reduction& reduction) {
    Partial<Device, F, Reduction, true>(plan, Gpu::unstage(argument), reduction).finish();
  }
};

}  // namespace ReduceX::Impl::Gpu
