#pragma once

// An ExactSum that is merged with those of other processes before it is rounded. It is spelled as
// an ExactSum with a special Space, so that it takes the same way in from Kokkos.

#include <ReduceX/exact/ExactArraySum.hpp>

namespace ReduceX {

namespace Impl {

/// `merge(function, lanes, count)` replaces FixedPoints on the host by their sums over processes.
template <class Merge, class Space>
struct Merged {};

template <class T, class Merge, class Space>
class MergedSum : public ExactSum<T, Space> {
  using Local = ExactSum<T, Space>;

 public:
  using reducer = ExactSum<T, Merged<Merge, Space>>;

  template <class Result>
  MergedSum(Result&& result, Merge merge) : Local(std::forward<Result>(result)), m_merge(merge) {}

  template <class Scalar>
  MergedSum(Scalar* result, std::size_t count, Merge merge)
      : Local(result, count), m_merge(merge) {}

  const Merge& impl_merge() const { return m_merge; }

 private:
  Merge m_merge;
};

template <class Result>
inline constexpr bool is_merged = false;
template <class T, class Merge, class Space>
inline constexpr bool is_merged<ExactSum<T, Merged<Merge, Space>>> = true;

}  // namespace Impl

template <class T, class Merge, class Space>
class ExactSum<T, Impl::Merged<Merge, Space>> : public Impl::MergedSum<T, Merge, Space> {
 public:
  using Impl::MergedSum<T, Merge, Space>::MergedSum;
};

template <class T, class Merge, class Space>
class ExactSum<T[], Impl::Merged<Merge, Space>> : public Impl::MergedSum<T[], Merge, Space> {
 public:
  using Impl::MergedSum<T[], Merge, Space>::MergedSum;
};

}  // namespace ReduceX
