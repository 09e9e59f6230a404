#pragma once

// What the engines ask of Kokkos's versions and types. This header depends on nothing of ours.

#include <Kokkos_Core.hpp>
#include <optional>

#if KOKKOS_VERSION < 40500 && \
    (KOKKOS_VERSION / 100 != 304 || defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP))
#error "ReduceX needs Kokkos 4.5 or later, or Kokkos 3.4 with host back ends only."
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define REDUCEX_IMPL_HAS_GPU
#endif

#define REDUCEX_IMPL_UNKNOWN_KOKKOS(how) \
  "ReduceX does not know how this Kokkos " how "; use a Kokkos that ReduceX has been tested with"

// Calls `EACH(Space)` once for each execution space. Kokkos has at most one device space, one
// parallel host space, and Serial.
#ifdef KOKKOS_ENABLE_SERIAL
#define REDUCEX_IMPL_FOR_SERIAL(EACH) EACH(Kokkos::Serial)
#else
#define REDUCEX_IMPL_FOR_SERIAL(EACH)
#endif
#if defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS) || defined(KOKKOS_ENABLE_HPX)
#define REDUCEX_IMPL_FOR_HOST(EACH) EACH(Kokkos::DefaultHostExecutionSpace)
#else
#define REDUCEX_IMPL_FOR_HOST(EACH)
#endif
#if defined(REDUCEX_IMPL_HAS_GPU) || defined(KOKKOS_ENABLE_SYCL)
#define REDUCEX_IMPL_FOR_DEVICE(EACH) EACH(Kokkos::DefaultExecutionSpace)
#else
#define REDUCEX_IMPL_FOR_DEVICE(EACH)
#endif
#define REDUCEX_IMPL_FOR_EACH_SPACE(EACH) \
  REDUCEX_IMPL_FOR_SERIAL(EACH) REDUCEX_IMPL_FOR_HOST(EACH) REDUCEX_IMPL_FOR_DEVICE(EACH)

namespace ReduceX::Impl {

inline constexpr bool hooks_may_be_volatile = KOKKOS_VERSION < 40000;

/// Kokkos 3 gives no way to keep a value out of a host team's buffer, of 512 bytes for each thread.
KOKKOS_FORCEINLINE_FUNCTION void require_team_buffer([[maybe_unused]] std::size_t bytes) {
#if KOKKOS_VERSION < 40000 && (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
  if (bytes > 2 * 512 && Kokkos::DefaultHostExecutionSpace::concurrency() > 1) {
    Kokkos::abort(
        "ReduceX::ExactSum: with threads, team_reduce of Kokkos 3 takes up to 2 doubles or 10 "
        "floats; reduce over a TeamThreadRange instead");
  }
#endif
}

template <class Policy>
std::optional<int> desired_occupancy_percent(const Policy& policy) {
  if constexpr (Policy::experimental_contains_desired_occupancy)
    return policy.impl_get_desired_occupancy().value();
  return std::nullopt;
}

/// Whether this is what `Kokkos::view_alloc` gives, or `Kokkos::WithoutInitializing`.
template <class Argument>
inline constexpr bool is_view_alloc =
    std::is_same_v<Argument, std::decay_t<decltype(Kokkos::WithoutInitializing)>>;
template <class... Properties>
inline constexpr bool is_view_alloc<Kokkos::Impl::ViewCtorProp<Properties...>> = true;

/// The label or instance in a `view_alloc`, if one of the arguments is one and has that.
template <class Wanted, class... Arguments>
std::optional<Wanted> property_among(const Arguments&... arguments) {
  using Holder = Kokkos::Impl::ViewCtorProp<void, Wanted>;
  std::optional<Wanted> found;
  [[maybe_unused]] const auto take = [&](const auto& each) {
    if constexpr (std::is_convertible_v<decltype(&each), const Holder*>)
      found = static_cast<const Holder&>(each).value;
  };
  return (take(arguments), ...), found;
}

/// Whether this is a View of rank 1.
template <class View>
constexpr bool is_line() {
  if constexpr (Kokkos::is_view<View>::value) return unsigned{View::rank} == 1;
  return false;
}

template <class Space, class... Views>
inline constexpr bool reaches_all =
    (Kokkos::SpaceAccessibility<Space, typename Views::memory_space>::accessible && ...);

/// The space that a functor runs on when it is given a count and no policy.
template <class F>
using DefaultSpaceOf = typename Kokkos::Impl::FunctorPolicyExecutionSpace<F, void>::execution_space;

/// Lets a kernel use lock-based atomics. Each translation unit has its own copy of the locks'
/// address, so this is static, and must be called from the kernel's own.
[[maybe_unused]] static inline void prepare_atomic_locks() {
#if defined(KOKKOS_ENABLE_CUDA)
  desul::ensure_cuda_lock_arrays_on_device();
#elif defined(KOKKOS_ENABLE_HIP)
  desul::ensure_hip_lock_arrays_on_device();
#endif
}

/// What a join should read in place of its second value. Kokkos's SYCL kernels join into a value
/// while the work-item beside it reads that value. They count on each join loading all before it
/// stores, in step with its neighbours, which a join with loops and branches does not.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION decltype(auto) read_for_join(const Value& source) {
#ifdef __SYCL_DEVICE_ONLY__
  Value copy = source;
  sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group);
  return copy;
#else
  return source;  // NOLINT(*-return-const-ref-from-parameter)
#endif
}

}  // namespace ReduceX::Impl
