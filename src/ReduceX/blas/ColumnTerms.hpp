#pragma once

// The functor of every Blas reduction. It sees pointers and strides, so all layouts share kernels.

#include <Kokkos_Core.hpp>
#include <ReduceX/exact/KokkosComponents.hpp>
#include <ReduceX/exact/ProductAccumulator.hpp>

namespace ReduceX::Impl::Blas {

enum class Operation { sum, nrm1, dot, nrm2, nrm2_squared };

/// Columns of real or complex numbers. The strides count scalars.
template <class Scalar>
struct Columns {
  const Scalar* data;
  std::int64_t row_stride;
  std::int64_t column_stride;  ///< 0 if one column stands for all.

  Columns from(std::size_t column) const {
    return {data + static_cast<std::int64_t>(column) * column_stride, row_stride, column_stride};
  }
};

/// What an operation makes of each column, whose numbers have `Parts` scalars.
template <Operation Op, class ScalarType, int Parts>
struct Form {
  using Scalar = ScalarType;
  using Span = Impl::Span<Scalar, Op == Operation::sum || Op == Operation::nrm1 ? 1 : 2>;
  static constexpr Operation operation = Op;
  static constexpr int parts = Parts;
  static constexpr int lanes = Op == Operation::sum || Op == Operation::dot ? Parts : 1;
  /// A row takes so many calls, so that a call gives each lane one term, which is the fast case.
  static constexpr int calls = Op == Operation::sum ? 1 : Parts;

  KOKKOS_FUNCTION static Scalar round(const FixedPoint<Span>& sum) {
    if constexpr (Op == Operation::nrm2) {
      return round_sqrt(sum);
    } else {
      return round_sum(sum);
    }
  }
};

/// Sums `Width` columns at once.
template <class Form, int Width, class X, class Y>
struct ColumnTerms {
  using Scalar = typename Form::Scalar;
  using Format = FloatFormat<Scalar>;
  using Value = Kokkos::Array<Scalar, Width * Form::lanes>;
  using Sum = AccumulatorOf<Value, typename Form::Span>;

  Columns<X> x;
  Columns<Y> y;

  /// Lets the host engine read contiguous vectors in place.
  template <bool Products = Form::Span::of_products,
            class = std::enable_if_t<Products && Width * Form::lanes == 1 &&
                                     std::is_same_v<X, Scalar> && std::is_same_v<Y, Scalar>>>
  Factors<const Scalar*> impl_factor_arrays() const {
    if (x.row_stride != Form::parts || y.row_stride != Form::parts) return {};
    return {x.data, y.data};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t call, Sum& sum) const {
    const std::int64_t row = Form::calls == 2 ? call >> 1 : call;
    const int part = Form::calls == 2 ? static_cast<int>(call & 1) : 0;
    REDUCEX_IMPL_UNROLL
    for (int column = 0; column < Width; ++column) {
      const auto bits = [&](const auto& from, int which) REDUCEX_IMPL_INLINE_LAMBDA {
        return bit_cast<typename Format::Bits>(exactly<Scalar>(
            from.data[row * from.row_stride + column * from.column_stride + which]));
      };
      const auto own = bits(x, part);
      auto* const lane = &Lanes::of(sum, column * Form::lanes);
      if constexpr (Form::operation == Operation::nrm1) {
        lane->add_term(own & ~Format::sign_bit);
      } else if constexpr (Form::operation == Operation::nrm2 ||
                           Form::operation == Operation::nrm2_squared) {
        lane->add_term({own, own});
      } else if constexpr (Form::operation == Operation::sum) {
        lane->add_term(own);
        if constexpr (Form::parts == 2) lane[1].add_term(bits(x, 1));
      } else {
        lane->add_term({own, bits(y, part)});
        if constexpr (Form::parts == 2)
          lane[1].add_term({part == 1 ? own ^ Format::sign_bit : own, bits(y, 1 - part)});
      }
    }
  }
};

}  // namespace ReduceX::Impl::Blas
