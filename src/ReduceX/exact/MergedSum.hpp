#pragma once

// An ExactSum that is merged with those of other processes before it is rounded. It is spelled as
// an ExactSum with a special Space, so that it takes the same way in from Kokkos.

#include <ReduceX/exact/ExactArraySum.hpp>

namespace ReduceX {

namespace Impl {

/// `merge(function, lanes, count)` replaces FixedPoints on the host by their sums over processes.
template <class Merge, class Space>
struct Merged {};

/// Its base is not public: as a plain ExactSum, it would give each process only its own sum.
template <class T, class Merge, class Space>
class MergedSum : protected ExactSum<T, Space> {
 protected:
  using Local = ExactSum<T, Space>;

 public:
  using reducer = ExactSum<T, Merged<Merge, Space>>;
  using Local::reference;
  using Local::references_scalar;
  using Local::view;
  using typename Local::result_view_type;
  using typename Local::value_type;

  template <class Result>
  MergedSum(Result&& result, Merge merge) : Local(std::forward<Result>(result)), m_merge(merge) {}

  template <class Scalar>
  MergedSum(Scalar* result, std::size_t count, Merge merge)
      : Local(result, count), m_merge(merge) {}

  template <class Result, std::enable_if_t<!std::is_base_of_v<MergedSum, Result>, int> = 0>
  explicit MergedSum(const Result& /*result*/) {
    static_assert(always_false<Result>,
                  "ReduceX::Mpi::ExactSum takes a communicator after its result");
  }

  const Local& impl_local() const { return *this; }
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
  using ReduceX::ExactSum<T, Space>::init;
  using ReduceX::ExactSum<T, Space>::join;
};

template <class T, class Merge, class Space>
class ExactSum<T[], Impl::Merged<Merge, Space>> : public Impl::MergedSum<T[], Merge, Space> {
 public:
  using Impl::MergedSum<T[], Merge, Space>::MergedSum;
};

}  // namespace ReduceX
