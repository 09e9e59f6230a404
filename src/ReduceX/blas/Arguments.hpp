#pragma once

// Reads the argument lists of Kokkos Kernels' reductions: [instance,] [result,] x [, y].

#include <ReduceX/blas/ColumnSums.hpp>
#include <ReduceX/blas/Extents.hpp>
#include <ReduceX/engine/Finalize.hpp>

namespace ReduceX::Impl::Blas {

template <class View>
struct Numbers {
  static_assert(Kokkos::is_view<View>::value,
                "ReduceX::Blas: after the instance, if any, every argument is a Kokkos::View");
  using Number = typename View::non_const_value_type;
  static_assert(is_ieee_scalar<Number> || std::is_same_v<Number, Kokkos::complex<float>> ||
                    std::is_same_v<Number, Kokkos::complex<double>>,
                "ReduceX::Blas: a View must hold float, double, or a Kokkos::complex of either");
  using Scalar = typename Layout<Number>::Scalar;
  static constexpr int parts = Layout<Number>::count;
  static constexpr int rank = View::rank;

  static Columns<Scalar> columns(const View& view) {
    static_assert(rank == 1 || rank == 2, "ReduceX::Blas: x and y have rank 1 or 2");
    const auto scalars = [&](int dimension) {
      return static_cast<std::int64_t>(view.stride(dimension)) * parts;
    };
    return {reinterpret_cast<const Scalar*>(view.data()), scalars(0),
            extent_or_one<1>(view) == 1 || view.size() == 0 ? 0 : scalars(rank - 1)};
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
  check_extents(function, {x.extent(0), extent_or_one<1>(x)}, {y.extent(0), extent_or_one<1>(y)},
                extent_or_one<0>(result), result.data());

  std::int64_t stride = Shape::lanes;
  if constexpr (Numbers<Result>::rank == 1) stride *= static_cast<std::int64_t>(result.stride(0));
  const ColumnSums<Shape, Numbers<X>::rank == 2 || Numbers<Y>::rank == 2, Space,
                   typename Numbers<X>::Scalar, typename Numbers<Y>::Scalar>
      sums{function,
           space,
           Numbers<X>::columns(x),
           Numbers<Y>::columns(y),
           x.extent(0),
           extent_or_one<0>(result)};
  sums.template store<typename Result::memory_space>(
      merge, reinterpret_cast<Scalar*>(result.data()), stride);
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
    static_assert(Numbers<Last>::parts > 0);
    return Blas::call<Op>(function, merge, typename Last::execution_space(), first, rest...);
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
                  "ReduceX::Blas: sum, nrm1 and nrm2 take ([instance,] [result,] x)");
    Blas::into_view<Op>(function, merge, first, rest..., std::get<1>(std::tie(rest...)));
  }
}

}  // namespace ReduceX::Impl::Blas
