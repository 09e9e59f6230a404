#pragma once

#include <ReduceX/exact/ExactSum.hpp>

namespace ReduceX {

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

  KOKKOS_FUNCTION value_type reference() const { return destination(); }

  bool references_scalar() const { return m_pointer != nullptr; }

 private:
  friend Impl::Results;

  KOKKOS_FUNCTION T* destination() const {
    return m_pointer != nullptr ? m_pointer : m_view.data();
  }

  result_view_type m_view;
  T* m_pointer = nullptr;
};

}  // namespace ReduceX
