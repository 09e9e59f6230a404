#pragma once

#include <ReduceX/reducer/KokkosComponents.hpp>
#include <ReduceX/reducer/ResultReference.hpp>

namespace ReduceX {

/// A reducer that gives the exact sum of its terms, rounded once. `Space` is where the result is.
template <class T, class Space = Kokkos::HostSpace>
class ExactSum {
  static_assert(Impl::ComponentsOf<T>::count > 0);

 public:
  using reducer = ExactSum;
  using value_type = Superaccumulator<T>;
  using result_view_type = Kokkos::View<T, Space>;

  /// Sums into `result`, which is ready when the reduction returns.
  KOKKOS_FUNCTION explicit ExactSum(T& result) : m_output{&result}, m_scalar(true) {}

  /// Sums into a rank-0 View. A reduction on a device that can reach the View does not block.
  KOKKOS_FUNCTION explicit ExactSum(const result_view_type& result)
      : m_view(result), m_output{result.data()} {}

  /// Overwrites `result` with the unrounded sum.
  KOKKOS_FUNCTION explicit ExactSum(value_type& result)
      : m_output{&result, Impl::Form::sum}, m_scalar(true) {}

  /// Overwrites the accumulator in a rank-0 View with the unrounded sum.
  template <class... Properties>
  KOKKOS_FUNCTION explicit ExactSum(const Kokkos::View<value_type, Properties...>& result)
      : m_output{Kokkos::View<value_type, Space>(result).data(), Impl::Form::sum} {}

  /// The same two, for a functor that takes a ProductAccumulator.
  KOKKOS_FUNCTION explicit ExactSum(ProductAccumulator<T>& result)
      : m_output{&result, Impl::Form::products}, m_scalar(true) {}
  template <class... Properties>
  KOKKOS_FUNCTION explicit ExactSum(
      const Kokkos::View<ProductAccumulator<T>, Properties...>& result)
      : m_output{Kokkos::View<ProductAccumulator<T>, Space>(result).data(), Impl::Form::products} {}

  template <class U>
  KOKKOS_FUNCTION explicit ExactSum(U* /*results*/) {
    static_assert(Impl::always_false<U>,
                  "ReduceX::ExactSum: a result is a reference, not a pointer; for an array of "
                  "results, write ExactSum<T[]>");
  }

  KOKKOS_FUNCTION void init(value_type& sum) const {
    for (int c = 0; c < Impl::ComponentsOf<T>::count; ++c) Impl::Sums::of(sum, c).clear();
  }

  /// Adds a term or another sum, exactly.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& sum, const U& term) const {
    sum += term;
  }
  KOKKOS_FUNCTION void join(value_type& sum, const value_type& other) const {
    sum += Impl::read_for_join(other);
  }

  /// Assigning an accumulator to this stores the result.
  KOKKOS_FUNCTION Impl::ResultReference<T> reference() const {
    return {m_output.data(), m_output.form};
  }

  /// The rounded result. Empty if the result is an accumulator.
  KOKKOS_FUNCTION result_view_type view() const {
    if (!m_scalar) return m_view;
    return result_view_type(static_cast<T*>(m_output.numbers));
  }

  KOKKOS_FUNCTION bool references_scalar() const { return m_scalar; }

  // Kokkos 3 would sum a vector range straight into reference(), one rounding for each term.
  template <class U>
  KOKKOS_FUNCTION void init(Impl::ResultReference<U>&& /*result*/) const {
    static_assert(Impl::always_false<U>,
                  "ReduceX::ExactSum: this Kokkos cannot sum a nested range exactly; call "
                  "ReduceX::parallel_reduce there");
  }

  KOKKOS_FUNCTION auto impl_output() const { return m_output; }

 private:
  result_view_type m_view;
  Impl::Output<typename Space::memory_space> m_output;
  bool m_scalar = false;
};

namespace Mpi {
template <class T, class Space = Kokkos::HostSpace>
class ExactSum;
}

namespace Impl {

template <class T>
inline constexpr bool is_exact_sum = false;
template <class T, class Space>
inline constexpr bool is_exact_sum<ExactSum<T, Space>> = true;
template <class T, class Space>
inline constexpr bool is_exact_sum<ReduceX::Mpi::ExactSum<T, Space>> = true;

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
/// The exact form of an array reduction. The functor takes a `T*` to `value_count` zeros, and what
/// it leaves there is one term of each sum. T is float or double.
template <class T, class Space>
class ExactSum<T[], Space> {
  static_assert(Impl::is_ieee_scalar<T>, "ReduceX::ExactSum<T[]>: T must be float or double");

 public:
  using reducer = ExactSum;
  using value_type = T*;
  using result_view_type = Kokkos::View<T*, Space>;

  /// Sums into `result[0]` to `result[functor.value_count - 1]`.
  explicit ExactSum(T* result) : m_pointer(result) {}

  /// Sums into `count` values, for a functor that has no `value_count`, such as a lambda.
  ExactSum(T* result, std::size_t count) : m_view(result, count), m_pointer(result) {}

  /// Sums into a rank-1 View. Without a `value_count` in the functor, its extent is the count.
  explicit ExactSum(const result_view_type& result) : m_view(result) {}

  /// The results. Empty if only a pointer was given.
  result_view_type view() const { return m_view; }

  KOKKOS_FUNCTION value_type reference() const {
    return m_pointer != nullptr ? m_pointer : m_view.data();
  }

  bool references_scalar() const { return m_pointer != nullptr; }

  Impl::Output<typename Space::memory_space> impl_output() const { return {reference()}; }

 private:
  result_view_type m_view;
  T* m_pointer = nullptr;
};

}  // namespace ReduceX
