#pragma once

// The functor of a Blas reduction. It sees pointers and strides, so all layouts share kernels.

#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/linalg/Vectors.hpp>

namespace ReduceX::Impl::Blas {

enum class Operation { sum, nrm1, dot, nrm2, nrm2_squared };

/// Columns of real or complex numbers. The strides count scalars.
template <class Scalar>
struct Columns {
  const Scalar* data;
  std::int64_t row_stride;
  std::int64_t column_stride;  ///< 0 if one column stands for all.

  static Columns of(const Vectors& all) {
    const auto scalars = static_cast<std::int64_t>(all.element_bytes / sizeof(Scalar));
    return {all.column<const Scalar>(0), static_cast<std::int64_t>(all.row_stride) * scalars,
            static_cast<std::int64_t>(all.column_stride) * scalars};
  }
};

/// How many scalars the result of a column has, whose numbers have so many.
constexpr int components_of(Operation op, int scalars) {
  return op == Operation::sum || op == Operation::dot ? scalars : 1;
}

/// It sums `Scalar`s. The numbers of x and y each have `Scalars` of an X or a Y.
template <Operation Op, class Scalar, int Scalars, class X, class Y>
struct ColumnTerms {
  using Fixed = FixedFormat<Scalar, Op == Operation::sum || Op == Operation::nrm1 ? 1 : 2>;
  using Format = FloatFormat<Scalar>;
  using Term = typename Fixed::Term;
  static constexpr int components = components_of(Op, Scalars);
  using Sum = AccumulatorOf<Kokkos::Array<Scalar, components>, Fixed>;

  /// A row takes so many calls, so that a call gives each sum one term, which is the fast case.
  static constexpr unsigned calls = Op == Operation::sum ? 1 : Scalars;
  static constexpr Form form = Op == Operation::nrm2 ? Form::root : Form::rounded;
  static constexpr bool estimates_first = Fixed::of_products && components == 1;

  Columns<X> x;
  Columns<Y> y;

  /// Lets the host engine read contiguous vectors in place.
  template <bool IsOneSumOfProducts = estimates_first,
            class = std::enable_if_t<IsOneSumOfProducts && std::is_same_v<X, Scalar> &&
                                     std::is_same_v<Y, Scalar>>>
  Factors<const Scalar*> impl_factor_arrays(std::int64_t column = 0) const {
    if (x.row_stride != Scalars || y.row_stride != Scalars) return {};
    return {x.data + column * x.column_stride, y.data + column * y.column_stride};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t call, Sum& sums) const {
    (*this)(call, 0, sums);
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t call, std::int64_t column,
                                              Sum& sums) const {
    add(call, column, &Sums::of(sums, 0));
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t call, std::int64_t column,
                                              TermEstimate& sum) const {
    add(call, column, &sum);
  }

 private:
  template <class Each>
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t call, std::int64_t column, Each* sum) const {
    const std::int64_t row = calls == 2 ? call >> 1 : call;
    const int which = calls == 2 ? static_cast<int>(call & 1) : 0;

    const auto bits = [&](const auto& from, int offset) REDUCEX_IMPL_INLINED {
      return bit_cast<typename Format::Bits>(
          exactly<Scalar>(from.data[row * from.row_stride + column * from.column_stride + offset]));
    };
    const auto own = bits(x, which);

    if constexpr (Op == Operation::nrm1) {
      sum->add_term(own & ~Format::sign_bit);
    } else if constexpr (Op == Operation::nrm2 || Op == Operation::nrm2_squared) {
      sum->add_term(Term{own, own});
    } else if constexpr (Op == Operation::sum) {
      sum->add_term(own);
      if constexpr (Scalars == 2) sum[1].add_term(bits(x, 1));
    } else {
      sum->add_term(Term{own, bits(y, which)});
      if constexpr (Scalars == 2)
        sum[1].add_term(Term{which == 1 ? own ^ Format::sign_bit : own, bits(y, 1 - which)});
    }
  }
};

}  // namespace ReduceX::Impl::Blas
