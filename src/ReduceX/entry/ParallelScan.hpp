#pragma once

#include <ReduceX/algorithm/scan/Nested.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>

namespace ReduceX {

namespace Impl {

class ParallelScan {
 public:
  template <class Policy, class F, class T, class Space>
  void operator()(std::string_view label, const Policy& policy, const F& functor,
                  const ExactSum<T, Space>& total) const {
    require_kokkos(Scan::scan_name);
    if constexpr (Kokkos::is_execution_policy<Policy>::value) {
      Scan::scan(label, policy, functor, total);
    } else {
      static_assert(std::is_convertible_v<Policy, std::size_t>,
                    "ReduceX::parallel_scan: after the label comes a count or a RangePolicy");
      Scan::scan(label, Impl::policy_of_count<F>(policy, Scan::scan_name), functor, total);
    }
  }

  template <class Policy, class F, class T, class Space,
            std::enable_if_t<!is_nested_range<Policy>, int> = 0>
  void operator()(const Policy& policy, const F& functor, const ExactSum<T, Space>& total) const {
    (*this)({}, policy, functor, total);
  }

  template <class Range, class F, class T, class Space,
            std::enable_if_t<Nesting<Range>::level != Level::none, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const F& functor,
                                              const ExactSum<T, Space>& total) const {
    Scan::scan_nested(range, functor, total);
  }
};

}  // namespace Impl

/// `parallel_scan([label,] policy, functor, ExactSum<T>(total))`, also over a nested range of one
/// dimension. What the functor leaves in a zero while `final` is false is an index's term.
/// It is then called once with `final` true and the correctly rounded sum of all earlier terms.
/// It is an object so that argument-dependent lookup inside Kokkos cannot find it.
#ifdef __CUDA_ARCH__
__device__ constexpr Impl::ParallelScan parallel_scan{};
#else
inline constexpr Impl::ParallelScan parallel_scan{};
#endif

}  // namespace ReduceX

namespace Kokkos {

// Each mirrors one of Kokkos's, so that it is the more specialised. A template that was defined
// before this header passes them over, and then does not compile with a functor that takes a T&.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOADS(Qualifier)                                                     \
  template <class Policy, class F, class T, class Space>                                      \
  void parallel_scan(const std::string& label, const Policy& policy, const F& functor,        \
                     Qualifier ReduceX::ExactSum<T, Space>& total) {                          \
    ReduceX::Impl::ParallelScan{}(label, policy, functor, total);                             \
  }                                                                                           \
  template <class F, class T, class Space>                                                    \
  void parallel_scan(const std::string& label, std::size_t count, const F& functor,           \
                     Qualifier ReduceX::ExactSum<T, Space>& total) {                          \
    ReduceX::Impl::ParallelScan{}(label, count, functor, total);                              \
  }                                                                                           \
  template <class Policy, class F, class T, class Space>                                      \
  std::enable_if_t<!ReduceX::Impl::is_nested_range<Policy>> parallel_scan(                    \
      const Policy& policy, const F& functor, Qualifier ReduceX::ExactSum<T, Space>& total) { \
    ReduceX::Impl::ParallelScan{}(policy, functor, total);                                    \
  }                                                                                           \
  template <class F, class T, class Space>                                                    \
  void parallel_scan(std::size_t count, const F& functor,                                     \
                     Qualifier ReduceX::ExactSum<T, Space>& total) {                          \
    ReduceX::Impl::ParallelScan{}(count, functor, total);                                     \
  }
REDUCEX_IMPL_OVERLOADS(const)
REDUCEX_IMPL_OVERLOADS()
#undef REDUCEX_IMPL_OVERLOADS

#define REDUCEX_IMPL_OVERLOAD(Range, ExecutionSpace, Qualifier)                                   \
  template <class Index, class F, class T, class Space>                                           \
  KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(                                                 \
      const Impl::Range<Index, TeamPolicy<ExecutionSpace>::member_type>& range, const F& functor, \
      Qualifier ReduceX::ExactSum<T, Space>& total) {                                             \
    ReduceX::Impl::ParallelScan{}(range, functor, total);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define REDUCEX_IMPL_OVERLOADS(ExecutionSpace)                              \
  REDUCEX_IMPL_FOR_EACH_RANGE(REDUCEX_IMPL_OVERLOAD, ExecutionSpace, const) \
  REDUCEX_IMPL_FOR_EACH_RANGE(REDUCEX_IMPL_OVERLOAD, ExecutionSpace, )
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_OVERLOADS)
#undef REDUCEX_IMPL_OVERLOADS
#undef REDUCEX_IMPL_OVERLOAD

}  // namespace Kokkos
