#pragma once

// Reads the argument lists of Kokkos Kernels' reductions: [instance,] [result,] x [, y].

#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/blas/Columns.hpp>
#include <ReduceX/linalg/blas/Terms.hpp>

namespace ReduceX::Impl::Blas {

template <class View>
struct Numbers {
  using Number = typename View::non_const_value_type;
  static_assert(is_ieee_scalar<Number> || std::is_same_v<Number, Kokkos::complex<float>> ||
                    std::is_same_v<Number, Kokkos::complex<double>>,
                "ReduceX::Blas: a View must hold float, double, or a Kokkos::complex of either");
  using Scalar = typename ComponentsOf<Number>::Scalar;
  static constexpr int scalars = ComponentsOf<Number>::count;
  static constexpr int rank = View::rank;
};

/// An operation on one View has it as both x and y.
template <Operation Op, class Ranks, class Space, class Result, class X, class Y>
void into_view(const char* function, const Ranks& ranks, const Space& space, const Result& result,
               const X& x, const Y& y) {
  using Scalar = typename Numbers<Result>::Scalar;
  using A = typename Numbers<X>::Scalar;
  using B = typename Numbers<Y>::Scalar;
  using Terms = ColumnTerms<Op, Scalar, Numbers<X>::scalars, A, B>;
  static_assert(Numbers<X>::scalars == Numbers<Y>::scalars,
                "ReduceX::Blas::dot: x and y must both be real, or both complex");
  static_assert(Numbers<Result>::scalars == Terms::components && fits<A, Scalar> &&
                    fits<B, Scalar> && !std::is_const_v<typename Result::value_type>,
                "ReduceX::Blas: the result View must be writable and at least as wide as the "
                "input; a norm's is real, and any other is complex if the input is");
  static_assert(Numbers<Result>::rank <= 1, "ReduceX::Blas: the result View has rank 0 or 1");
  static_assert(reaches_all<Space, X, Y>,
                "ReduceX::Blas: the execution space cannot access x or y");
  static_assert((Numbers<X>::rank == 1 || Numbers<X>::rank == 2) &&
                    (Numbers<Y>::rank == 1 || Numbers<Y>::rank == 2),
                "ReduceX::Blas: x and y have rank 1 or 2");
  using Memory = typename Result::memory_space;
  static_assert(
      std::is_same_v<Memory, Kokkos::HostSpace> || !std::is_same_v<Ranks, Alone> ||
          Kokkos::SpaceAccessibility<Space, Memory>::accessible,
      "ReduceX::Blas: the result must be in HostSpace, or where the execution space can access it");
  const Vectors results = Vectors::of(result), left = Vectors::of(x), right = Vectors::of(y);
  check_arguments(function, results, left, right);
  const ToolsScope tools(Seen::reduction, space, function);

  const Terms terms{Columns<A>::of(left), Columns<B>::of(right)};
  if constexpr (Numbers<X>::rank == 2 || Numbers<Y>::rank == 2) {
    Blas::sum_columns<Memory>(function, space, terms, left.columns > 1 ? left : right, results,
                              ranks);
  } else {
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> calls(
        space, 0, static_cast<std::int64_t>(left.rows) * Terms::calls);
    Output<Memory, Ranks>(result.data(), Terms::form, ranks)
        .template with_local<typename Terms::Fixed>(
            space, Terms::components, [&](const auto& local) {
              using Part = ExactPart<typename Terms::Sum, Plain<decltype(local)>>;
              Impl::dispatch(function, calls, Hints{}, terms, Reduction<Part>(Part{local}));
            });
  }
}

template <Operation Op, class Ranks, class Space, class X, class Y>
auto into_value(const char* function, const Ranks& ranks, const Space& space, const X& x,
                const Y& y) {
  static_assert(Numbers<X>::rank == 1 && Numbers<Y>::rank == 1,
                "ReduceX::Blas: a multivector needs a result View");
  using Scalar = std::common_type_t<typename Numbers<X>::Scalar, typename Numbers<Y>::Scalar>;
  using Value = std::conditional_t<components_of(Op, Numbers<X>::scalars) == 2,
                                   Kokkos::complex<Scalar>, Scalar>;
  Value value{};
  Blas::into_view<Op>(function, ranks, space,
                      Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(&value), x,
                      y);
  return value;
}

template <Operation Op, class Ranks, class First, class... Rest>
auto call(const char* function, const Ranks& ranks, const First& first, const Rest&... rest) {
  require_kokkos(function);
  if constexpr (!Kokkos::is_execution_space<First>::value) {
    using Last = std::tuple_element_t<sizeof...(Rest), std::tuple<First, Rest...>>;
    if constexpr (Kokkos::is_view<Last>::value) {
      return Blas::call<Op>(function, ranks, typename Last::execution_space(), first, rest...);
    } else {
      return Blas::call<Op>(function, ranks, Kokkos::DefaultExecutionSpace(), first, rest...);
    }
  } else if constexpr (!(Kokkos::is_view<Rest>::value && ...)) {
    static_assert(always_false<First>,
                  "ReduceX::Blas: after the instance, if any, every argument is a Kokkos::View");
  } else if constexpr (Op == Operation::dot) {
    static_assert(sizeof...(Rest) == 2 || sizeof...(Rest) == 3,
                  "ReduceX::Blas::dot takes ([instance,] [result,] x, y)");
    if constexpr (sizeof...(Rest) == 2) {
      return Blas::into_value<Op>(function, ranks, first, rest...);
    } else {
      Blas::into_view<Op>(function, ranks, first, rest...);
    }
  } else if constexpr (sizeof...(Rest) == 1) {
    return Blas::into_value<Op>(function, ranks, first, rest..., rest...);
  } else {
    static_assert(sizeof...(Rest) == 2,
                  "ReduceX::Blas: sum and the norms take ([instance,] [result,] x)");
    Blas::into_view<Op>(function, ranks, first, rest..., std::get<1>(std::tie(rest...)));
  }
}

}  // namespace ReduceX::Impl::Blas
