#pragma once

// Reads the argument lists of Kokkos Kernels' reductions: [instance,] [result,] x [, y].

#include <ReduceX/blas/Checks.hpp>
#include <ReduceX/blas/ColumnSums.hpp>
#include <ReduceX/engine/Finalize.hpp>

namespace ReduceX::Impl::Blas {

template <class View>
struct Numbers {
  using Number = typename View::non_const_value_type;
  static_assert(is_ieee_scalar<Number> || std::is_same_v<Number, Kokkos::complex<float>> ||
                    std::is_same_v<Number, Kokkos::complex<double>>,
                "ReduceX::Blas: a View must hold float, double, or a Kokkos::complex of either");
  using Scalar = typename Layout<Number>::Scalar;
  static constexpr int parts = Layout<Number>::count;
  static constexpr int rank = View::rank;

  static Footprint footprint(const View& view) {
    Footprint found{
        view.data(), sizeof(Number), extent_or_one<0>(view), extent_or_one<1>(view), 1, 0};
    if constexpr (rank >= 1) found.row_stride = view.stride(0);
    if constexpr (rank >= 2) {
      if (found.columns != 1 && found.rows != 0) found.column_stride = view.stride(1);
    }
    return found;
  }

  static Columns<Scalar> columns(const View& view) {
    static_assert(rank == 1 || rank == 2, "ReduceX::Blas: x and y have rank 1 or 2");
    const Footprint found = footprint(view);
    return {static_cast<const Scalar*>(found.data),
            static_cast<std::int64_t>(found.row_stride) * parts,
            static_cast<std::int64_t>(found.column_stride) * parts};
  }
};

/// An operation on one View has it as both x and y.
template <Operation Op, class Merge, class Space, class Result, class X, class Y>
void into_view(const char* function, const Merge& merge, const Space& space, const Result& result,
               const X& x, const Y& y) {
  using Scalar = typename Numbers<Result>::Scalar;
  using Shape = Form<Op, Scalar, Numbers<X>::parts>;
  static_assert(Numbers<X>::parts == Numbers<Y>::parts,
                "ReduceX::Blas::dot: x and y must both be real, or both complex");
  static_assert(Numbers<Result>::parts == Shape::lanes &&
                    fits<typename Numbers<X>::Scalar, Scalar> &&
                    fits<typename Numbers<Y>::Scalar, Scalar> &&
                    !std::is_const_v<typename Result::value_type>,
                "ReduceX::Blas: the result View must be writable and at least as wide as the "
                "input; a norm's is real, and any other is complex if the input is");
  static_assert(Numbers<Result>::rank <= 1, "ReduceX::Blas: the result View has rank 0 or 1");
  static_assert(Kokkos::SpaceAccessibility<Space, typename X::memory_space>::accessible &&
                    Kokkos::SpaceAccessibility<Space, typename Y::memory_space>::accessible,
                "ReduceX::Blas: the execution space cannot access x or y");
  const Footprint results = Numbers<Result>::footprint(result);
  check_arguments(function, results, Numbers<X>::footprint(x), Numbers<Y>::footprint(y));

  const ColumnSums<Shape, Numbers<X>::rank == 2 || Numbers<Y>::rank == 2, Space,
                   typename Numbers<X>::Scalar, typename Numbers<Y>::Scalar>
      sums{function,    space,       Numbers<X>::columns(x), Numbers<Y>::columns(y),
           x.extent(0), results.rows};
  sums.template store<typename Result::memory_space>(
      merge, reinterpret_cast<Scalar*>(result.data()),
      static_cast<std::int64_t>(results.row_stride) * Shape::lanes);
}

template <Operation Op, class Merge, class Space, class X, class Y>
auto into_value(const char* function, const Merge& merge, const Space& space, const X& x,
                const Y& y) {
  static_assert(Numbers<X>::rank == 1 && Numbers<Y>::rank == 1,
                "ReduceX::Blas: a multivector needs a result View");
  using Scalar = std::common_type_t<typename Numbers<X>::Scalar, typename Numbers<Y>::Scalar>;
  using Value = std::conditional_t<Form<Op, Scalar, Numbers<X>::parts>::lanes == 2,
                                   Kokkos::complex<Scalar>, Scalar>;
  Value value{};
  Blas::into_view<Op>(function, merge, space,
                      Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(&value), x,
                      y);
  return value;
}

template <Operation Op, class Merge, class First, class... Rest>
auto call(const char* function, const Merge& merge, const First& first, const Rest&... rest) {
  require_kokkos(function);
  if constexpr (!Kokkos::is_execution_space<First>::value) {
    using Last = std::tuple_element_t<sizeof...(Rest), std::tuple<First, Rest...>>;
    if constexpr (Kokkos::is_view<Last>::value) {
      return Blas::call<Op>(function, merge, typename Last::execution_space(), first, rest...);
    } else {
      return Blas::call<Op>(function, merge, Kokkos::DefaultExecutionSpace(), first, rest...);
    }
  } else if constexpr (!(Kokkos::is_view<Rest>::value && ...)) {
    static_assert(always_false<First>,
                  "ReduceX::Blas: after the instance, if any, every argument is a Kokkos::View");
  } else if constexpr (Op == Operation::dot) {
    static_assert(sizeof...(Rest) == 2 || sizeof...(Rest) == 3,
                  "ReduceX::Blas::dot takes ([instance,] [result,] x, y)");
    if constexpr (sizeof...(Rest) == 2) {
      return Blas::into_value<Op>(function, merge, first, rest...);
    } else {
      Blas::into_view<Op>(function, merge, first, rest...);
    }
  } else if constexpr (sizeof...(Rest) == 1) {
    return Blas::into_value<Op>(function, merge, first, rest..., rest...);
  } else {
    static_assert(sizeof...(Rest) == 2,
                  "ReduceX::Blas: sum and the norms take ([instance,] [result,] x)");
    Blas::into_view<Op>(function, merge, first, rest..., std::get<1>(std::tie(rest...)));
  }
}

}  // namespace ReduceX::Impl::Blas
