#pragma once

// The part of a GPU call that depends on the user's types.

#include <ReduceX/engine/gpu/Call.hpp>
#include <ReduceX/engine/gpu/device/ReduceKernel.hpp>
#include <ReduceX/engine/host/Scratch.hpp>

namespace ReduceX::Impl::Gpu {

/// Every device takes 4 KB of kernel arguments. The rest is left for the plan and the walk.
inline constexpr std::size_t argument_bytes = 3584;

template <class F, class Reduction>
using FunctorArgument =
    std::conditional_t<sizeof(F) + sizeof(Reduction) <= argument_bytes, F, Staged<F>>;

template <class Device, class Reduction>
KernelShape shape_of(const Reduction& reduction, Kernel with_fence, Kernel without_fence) {
  static_assert(sizeof(Reduction) + sizeof(void*) <= argument_bytes,
                "ReduceX::parallel_reduce: the reducers are too large for a kernel's arguments");
  std::size_t element_bytes = 0;
  if constexpr (Reduction::is_array)
    element_bytes = sizeof(*Impl::get<0>(typename Reduction::Values{}));
  return {with_fence,
          without_fence,
          reduction.value_bytes(),
          element_bytes,
          reduction.rows(),
          without_fence == nullptr ? 0 : least_columns<Reduction>,
          Reduction::has_atomics,
          Reduction::has_final,

          Reduction::template any_result<Device, false>,
          Reduction::template any_result<Device, true>};
}

template <class F, class Reduction>
void start(Call& call, const void* walk, const F& functor, const Reduction& reduction,
           const void* identity = nullptr) {
  if constexpr (std::is_same_v<FunctorArgument<F, Reduction>, F>) {
    call.start({walk, &functor, &reduction}, identity);
  } else {
    const void* const staged = call.stage(&functor, sizeof functor);
    call.start({walk, &staged, &reduction}, identity);
  }
}

/// Waits for the results that are on the host, if any, and stores them.
template <class Device, class F, class Reduction>
void finish(Call& call, [[maybe_unused]] const F& functor,
            [[maybe_unused]] const Reduction& reduction) {
  if constexpr (Reduction::template any_result<Device, false>) {
    const std::size_t records = call.records();
    const std::size_t stride = 4 * std::size_t{words_in(reduction.value_bytes())};
    const std::size_t value_bytes = Host::round_up(records * stride + 1, Host::slot_alignment);
    Host::Scratch scratch(value_bytes + reduction.rows() * sizeof(std::int64_t));
    std::byte* const values = scratch.data();
    auto* const rows = new (values + value_bytes) std::int64_t[reduction.rows()]();
    call.receive(values, rows);

    for (std::size_t distance = 1; Reduction::has_values && distance < records; distance *= 2) {
      for (std::size_t i = 0; i + distance < records; i += 2 * distance) {
        auto&& left = Reduction::values_at(values + i * stride);
        reduction.join(functor, left, Reduction::values_at(values + (i + distance) * stride));
      }
    }
    reduction.template for_each<false>([&]([[maybe_unused]] auto i, const auto& part) {
      if constexpr (!Device::template holds<typename Plain<decltype(part)>::Space>) {
        part.store(Impl::get<decltype(i)::value>(Reduction::values_at(values)));
      }
    });
    reduction.template for_each<true>([&](auto /*i*/, const auto& part) {
      if constexpr (!Device::template holds<typename Plain<decltype(part)>::Space>) {
        for (int c = 0; c < part.lanes(); ++c) Impl::store_rows(part, c, rows);
      }
    });
  }
  call.end();
}

template <class Device, class Bounds, class Domain, class F, class Reduction>
void reduce(Context& context, Stream stream, const Request& request, const Domain& domain,
            const F& functor, const Reduction& reduction) {
  // One exact float a call is the only kernel that arithmetic limits before memory does.
  using WalkType = Walk<Domain, unroll_for<Reduction>(),
                        (Domain::rank > 1 && Reduction::max_term_bytes == sizeof(float))>;
  using Argument = FunctorArgument<F, Reduction>;
  Call call(
      context, stream, request,
      Gpu::shape_of<Device>(reduction,
                            Device::template kernel_for<Bounds, ReduceKernel<Device, Fence::device>,
                                                        Plan, WalkType, Argument, Reduction>(),
                            Device::template kernel_for<Bounds, ReduceKernel<Device, Fence::block>,
                                                        Plan, WalkType, Argument, Reduction>()));
  const WalkType walk(domain, static_cast<std::uint64_t>(call.launch().grid),
                      static_cast<std::uint64_t>(call.launch().block));
  if constexpr (Reduction::has_atomics) {
    alignas(typename Reduction::Values) std::byte identity[sizeof(typename Reduction::Values)] = {};
    reduction.init(functor, Reduction::values_at(identity));
    Gpu::start(call, &walk, functor, reduction, identity);
  } else {
    Gpu::start(call, &walk, functor, reduction);
  }
  Gpu::finish<Device>(call, functor, reduction);
}

}  // namespace ReduceX::Impl::Gpu
