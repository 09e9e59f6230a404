#pragma once

#include <ReduceX/algorithm/scan/Dispatch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/Vectors.hpp>

namespace ReduceX {
namespace Impl::Scan {

/// A scan's functor for two Views of any layout. Its final call reads nothing.
template <class T, bool Strided>
struct CopyPrefixes {
  const T* in;
  T* out;
  std::size_t in_stride, out_stride;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i, T& sum, bool final) const {
    if (final) {
      out[Strided ? i * out_stride : i] = sum;
    } else {
      sum = in[Strided ? i * in_stride : i];
    }
  }
};

template <class View>
inline constexpr bool may_be_strided =
    std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>;

template <class Space, class In, class Out>
void prefix_sums(bool inclusive, const Space* given, const In& in, const Out& out) {
  const char* const name = inclusive ? "ReduceX::inclusive_sum" : "ReduceX::exclusive_sum";
  require_kokkos(name);
  using T = typename In::non_const_value_type;
  static_assert(Impl::is_line<In>() && Impl::is_line<Out>(),
                "ReduceX::inclusive_sum, exclusive_sum: both Views must have rank 1");
  static_assert(
      is_ieee_scalar<T> && std::is_same_v<typename Out::value_type, T>,
      "ReduceX::inclusive_sum, exclusive_sum: both Views must hold float, or both double, "
      "and the output must not be const");
  static_assert(reaches_all<Space, In, Out>,
                "ReduceX::inclusive_sum, exclusive_sum: the execution space cannot access a View");
  const Vectors from = Vectors::of(in), to = Vectors::of(out);
  check_prefix_views(name, from, to);
  if (from.rows == 0) return;
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::size_t>>;
  using Copy = CopyPrefixes<T, may_be_strided<In> || may_be_strided<Out>>;
  Scan::dispatch<T>(Caller{name}, Range(given != nullptr ? *given : Space(), 0, from.rows), Hints{},
                    Copy{from.column<const T>(0), to.column<T>(0), from.row_stride, to.row_stride},
                    inclusive, Output<Kokkos::HostSpace>{});
}

}  // namespace Impl::Scan

/// `out(i)` becomes the correctly rounded sum of `in(0)` to `in(i)`. The two may be the same View.
/// On a GPU it does not block. Throws std::invalid_argument if their lengths differ, or they
/// partly overlap.
template <class Space, class In, class Out>
void inclusive_sum(const Space& space, const In& in, const Out& out) {
  Impl::Scan::prefix_sums(true, &space, in, out);
}

/// The same without `in(i)`, so `out(0)` is zero.
template <class Space, class In, class Out>
void exclusive_sum(const Space& space, const In& in, const Out& out) {
  Impl::Scan::prefix_sums(false, &space, in, out);
}

/// These two run on the output's execution space.
template <class In, class Out>
void inclusive_sum(const In& in, const Out& out) {
  Impl::Scan::prefix_sums<typename Out::execution_space>(true, nullptr, in, out);
}
template <class In, class Out>
void exclusive_sum(const In& in, const Out& out) {
  Impl::Scan::prefix_sums<typename Out::execution_space>(false, nullptr, in, out);
}

}  // namespace ReduceX
