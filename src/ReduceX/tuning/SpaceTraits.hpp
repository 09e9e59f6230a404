#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/tuning/Defaults.hpp>

namespace ReduceX {

namespace Impl {

template <class ExecutionSpace>
inline constexpr Backend backend_of = Backend::none;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr Backend backend_of<Kokkos::Serial> = Backend::host;
#endif
#if defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS)
template <>
inline constexpr Backend backend_of<Kokkos::DefaultHostExecutionSpace> = Backend::host;
#endif
#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr Backend backend_of<Kokkos::Cuda> = Backend::cuda;
#endif
#ifdef KOKKOS_ENABLE_HIP
template <>
inline constexpr Backend backend_of<Kokkos::HIP> = Backend::hip;
#endif

template <class ExecutionSpace>
SpaceDefaults& defaults_of() {
  // Never destroyed: a static destructor may reduce, or call Kokkos::finalize, whose hooks may.
  static auto* const defaults = new SpaceDefaults(backend_of<ExecutionSpace>);
  return *defaults;
}

}  // namespace Impl

/// An execution space's abilities and default hints. All of it is thread-safe.
template <class ExecutionSpace>
struct SpaceTraits {
  /// Whether ranges run on ReduceX's kernels, rather than Kokkos's.
  static constexpr bool has_engine = Impl::backend_of<ExecutionSpace> != Impl::Backend::none;
  /// Whether they run on the GPU engine, where hints take effect.
  static constexpr bool is_gpu =
      has_engine && Impl::backend_of<ExecutionSpace> != Impl::Backend::host;

  /// Every hint, as a kernel of this kind over a range of doubles gets it if nothing else sets it.
  static Hints defaults(Kind kind = Kind::scalar, std::uint64_t length = std::uint64_t{1} << 30) {
    return Impl::defaults_of<ExecutionSpace>().get({kind, length});
  }

  /// Changes the defaults of every kind of reduction.
  template <class... Each>
  static void set_defaults(const Each&... hints) {
    change(std::nullopt, hints...);
  }

  /// Changes the defaults of one kind of kernel.
  template <class... Each>
  static void set_defaults(Kind kind, const Each&... hints) {
    change(kind, hints...);
  }

  /// Undoes every `set_defaults`.
  static void reset_defaults() { Impl::defaults_of<ExecutionSpace>().reset(); }

  /// How many replicas the atomic finishes spread their atomics over.
  static int atomic_replicas() {
    return Impl::VendorTraits::of(Impl::backend_of<ExecutionSpace>, {Kind::scalar, 0})
        .atomic_replicas;
  }

 private:
  template <class... Each>
  static void change(std::optional<Kind> kind, const Each&... hints) {
    Hints all;
    Impl::set_hints(all, hints...);
    Impl::defaults_of<ExecutionSpace>().set(kind, all);
  }
};

}  // namespace ReduceX
