#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/exact/Destination.hpp>
#include <ReduceX/exact/KokkosComponents.hpp>

namespace ReduceX {

namespace Impl {

/// The engines' access to where an exact reducer's result goes.
struct Results {
  template <class Reducer>
  KOKKOS_FORCEINLINE_FUNCTION static auto of(const Reducer& reducer) {
    return reducer.destination();
  }
};

}  // namespace Impl

/// A reducer that gives the exact sum of its terms, rounded once. `Space` is where the result is.
template <class T, class Space = Kokkos::HostSpace>
class ExactSum {
  static_assert(Impl::Layout<T>::count > 0);

 public:
  using reducer = ExactSum;
  using value_type = Superaccumulator<T>;
  using result_view_type = Kokkos::View<T, Space>;

  /// Sums into `result`, which is ready when the reduction returns.
  KOKKOS_FUNCTION explicit ExactSum(T& result) : m_destination{&result}, m_scalar(true) {}

  /// Sums into a rank-0 View. A reduction on a device that can reach the View does not block.
  // The cast is for older Kokkos, where a View of a Kokkos::Array points to its scalars.
  KOKKOS_FUNCTION explicit ExactSum(const result_view_type& result)
      : m_view(result), m_destination{reinterpret_cast<T*>(result.data())} {}

  /// Overwrites `result` with the unrounded sum.
  KOKKOS_FUNCTION explicit ExactSum(value_type& result)
      : m_destination{nullptr, &result}, m_scalar(true) {}

  /// Overwrites the accumulator in a rank-0 View with the unrounded sum.
  template <class... Properties>
  KOKKOS_FUNCTION explicit ExactSum(const Kokkos::View<value_type, Properties...>& result)
      : m_destination{nullptr, Kokkos::View<value_type, Space>(result).data()} {}

  /// The same two, for a functor that takes a ProductAccumulator.
  KOKKOS_FUNCTION explicit ExactSum(ProductAccumulator<T>& result)
      : m_destination{nullptr, &result, true}, m_scalar(true) {}
  template <class... Properties>
  KOKKOS_FUNCTION explicit ExactSum(
      const Kokkos::View<ProductAccumulator<T>, Properties...>& result)
      : m_destination{nullptr, Kokkos::View<ProductAccumulator<T>, Space>(result).data(), true} {}

  KOKKOS_FUNCTION void init(value_type& sum) const {
    for (int c = 0; c < Impl::Layout<T>::count; ++c) Impl::Lanes::of(sum, c).clear();
  }

  /// Adds a term or another sum, exactly.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& sum, const U& term) const {
    sum += term;
  }
  KOKKOS_FUNCTION void join(value_type& sum, const value_type& other) const { sum += other; }

  /// Assigning an accumulator to this stores the result.
  KOKKOS_FUNCTION Impl::ResultReference<T> reference() const {
    return Impl::ResultReference<T>(destination());
  }

  /// The rounded result. Empty if the result is an accumulator.
  KOKKOS_FUNCTION result_view_type view() const {
    return m_scalar ? result_view_type(m_destination.rounded) : m_view;
  }

  KOKKOS_FUNCTION bool references_scalar() const { return m_scalar; }

  // Kokkos 3 would sum a vector range straight into reference(), one rounding for each term.
  template <class U>
  KOKKOS_FUNCTION void init(Impl::ResultReference<U>&& /*result*/) const {
    static_assert(Impl::always_false<U>,
                  "ReduceX::ExactSum: this Kokkos cannot sum a nested range exactly; call "
                  "ReduceX::parallel_reduce there");
  }

 private:
  friend Impl::Results;

  KOKKOS_FUNCTION Impl::Destination<T> destination() const { return m_destination; }

  result_view_type m_view;
  Impl::Destination<T> m_destination;
  bool m_scalar = false;
};

namespace Impl {

template <class T>
inline constexpr bool is_exact_sum = false;
template <class T, class Space>
inline constexpr bool is_exact_sum<ExactSum<T, Space>> = true;

/// In Kokkos's kernels and its calls with several results, accumulators are on a thread's stack.
template <class Accumulators>
KOKKOS_FORCEINLINE_FUNCTION constexpr void require_stack_room() {
  static_assert(sizeof(Accumulators) <= std::size_t{2} << 20,
                "ReduceX::ExactSum: the accumulators of this call would take over 2 MiB of a "
                "thread's stack; split it into several calls");
}

template <class... Reducers>
inline constexpr bool any_exact_sum = (is_exact_sum<Reducers> || ...);

}  // namespace Impl
}  // namespace ReduceX
