#pragma once

// Checks a scan over a range, and picks its engine.

#include <ReduceX/algorithm/scan/InKokkos.hpp>
#include <ReduceX/algorithm/scan/OnGpu.hpp>
#include <ReduceX/algorithm/scan/OnHost.hpp>
#include <ReduceX/backend/Devices.hpp>
#include <ReduceX/call/PolicyTraits.hpp>
#include <ReduceX/call/Signature.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <typeinfo>

namespace ReduceX::Impl::Scan {

inline constexpr char scan_name[] = "ReduceX::parallel_scan";

/// Whether a functor that takes `Leading` before its sum can be scanned. If not, it says why.
template <class T, class F, class Leading>
struct Checked;

template <class T, class F, class... Leading>
struct Checked<T, F, List<Leading...>> {
  static_assert(is_ieee_scalar<T>, "ReduceX::parallel_scan: the sum must be of float or double");
  static constexpr bool fits = is_ieee_scalar<T> && is_valid<FunctorCall, F, Leading..., T&, bool&>;
  static_assert(fits || !is_ieee_scalar<T>,
                "ReduceX::parallel_scan: the functor has the wrong signature. It must be const and "
                "take the work tag, if any; the index; a T& for ExactSum<T>; and a bool");
  static_assert(!fits || !Impl::loses<F, T&>(List<Leading...>{}, List<>{}, List<bool&>{}),
                "ReduceX::parallel_scan: the functor takes its sum by value or by const reference, "
                "so what it adds would be lost");
};

/// `total` is an Output, which may be of nothing. With `inclusive`, the final call for an index
/// gets a sum that has its own term too.
template <class T, class Policy, class F, class Total>
void dispatch(const Caller& caller, const Policy& policy, const Hints& hints, const F& functor,
              bool inclusive, const Total& total) {
  using Space = typename Policy::execution_space;
  const ToolsScope tools(Seen::scan, policy.space(), caller.label,
                         caller.function == scan_name ? typeid(F).name() : caller.function);
  tools.note_exact(), note_unrounded(total.sums);
  const auto domain = PolicyTraits<Policy>::template domain<F>(policy, List<>{});
  const Request request{caller, defaults_of<Space>(), hints,    Kind::scan,
                        1,      domain.length,        sizeof(T)};
  if constexpr (SpaceTraits<Space>::is_gpu) {
    Scan::on_gpu<DeviceOf<Space>, BoundsFor<typename Policy::launch_bounds>, T>(
        DeviceOf<Space>::launcher(policy.space(), request), domain, functor, inclusive, total);
  } else {
    Impl::run_unsteered(request, policy.space(), [&] {
      if constexpr (SpaceTraits<Space>::has_engine) {
        Scan::on_host<T>(policy.space(), domain, functor, inclusive, total);
      } else {
        Scan::in_kokkos<T>(policy.space(), domain, functor, inclusive, total);
        record_launch(Kind::scan, {Engine::kokkos});
      }
    });
  }
}

template <class Policy, class F, class T, class Where>
void scan(std::string_view label, const Policy& policy, const F& functor,
          const ExactSum<T, Where>& reducer) {
  using Space = typename Policy::execution_space;
  using Traits = PolicyTraits<Untuned<Policy>>;
  using Memory = typename Where::memory_space;
  constexpr bool on_host = std::is_same_v<Memory, Kokkos::HostSpace>;
  constexpr bool is_range = !Traits::is_team && Traits::rank == 1;
  static_assert(is_range, "ReduceX::parallel_scan: the policy must be a count or a RangePolicy");
  static_assert(on_host || Kokkos::SpaceAccessibility<Space, Memory>::accessible,
                "ReduceX::parallel_scan: the total must be in HostSpace, or in a memory space that "
                "the policy's execution space can access");
  if constexpr (is_range && Checked<T, F, typename Traits::Leading>::fits) {
    const Caller caller{scan_name, label};
    const auto total = reducer.impl_output();
    if (total.data() == nullptr) refuse(caller.name(), "the total is a View that is not allocated");
    if (!total.template takes<FixedFormat<T>>())
      refuse(caller.name(), "an unrounded total must be a Superaccumulator");
    // A total behind a reference is ready on return, wherever it is.
    const bool fences = SpaceTraits<Space>::is_gpu && !on_host && reducer.references_scalar();
    if constexpr (SpaceTraits<Space>::is_gpu) {
      if (fences) DeviceOf<Space>::require_result(policy.space(), total.data());
    }
    Scan::dispatch<T>(caller, Impl::untuned(policy), Impl::hints_of(policy), functor, false, total);
    if (fences) policy.space().fence();
  }
}

}  // namespace ReduceX::Impl::Scan
