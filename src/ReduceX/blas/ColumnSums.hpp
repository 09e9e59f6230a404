#pragma once

// Runs a Blas reduction over every column, on the engine.

#include <ReduceX/blas/ColumnTerms.hpp>
#include <ReduceX/engine/Dispatch.hpp>

namespace ReduceX::Impl::Blas {

/// Stands for a Merge where there is only one process.
struct Alone {};

template <class Form, class Argument>
struct ColumnsPart : Argument {
  typename Form::Scalar* results;
  std::int64_t stride;

  KOKKOS_FUNCTION void store(int lane, const FixedPoint<typename Form::Span>& sum) const {
    results[lane / Form::lanes * stride + lane % Form::lanes] = Form::round(sum);
  }
};

/// `Multi` is whether there can be several columns.
template <class Form, bool Multi, class Space, class X, class Y>
struct ColumnSums {
  using Scalar = typename Form::Scalar;

  const char* label;
  const Space& space;
  Columns<X> x;
  Columns<Y> y;
  std::size_t rows, columns;

  /// Stores column j's result at `results + j * stride`, which is in `MemorySpace`.
  template <class MemorySpace>
  void store(Alone /*merge*/, Scalar* results, std::int64_t stride) const {
    run<MemorySpace>([&](auto argument, std::size_t first) {
      return ColumnsPart<Form, decltype(argument)>{
          argument, results + static_cast<std::int64_t>(first) * stride, stride};
    });
  }

  template <class MemorySpace, class Merge>
  void store(const Merge& merge, Scalar* results, std::int64_t stride) const {
    std::vector<FixedPoint<typename Form::Span>> sums(columns * Form::lanes);
    run<Kokkos::HostSpace>([&](auto argument, std::size_t first) {
      return UnroundedPart<decltype(argument)>{argument, &sums[first * Form::lanes]};
    });
    merge(label, sums.data(), sums.size());
    std::vector<Scalar> rounded;
    rounded.reserve(sums.size());
    for (const auto& sum : sums) rounded.push_back(Form::round(sum));
    const std::size_t run_length = stride == Form::lanes ? columns : 1;
    for (std::size_t j = 0; j < columns; j += run_length) {
      Impl::copy_from_host<MemorySpace>(space, results + static_cast<std::int64_t>(j) * stride,
                                        &rounded[j * Form::lanes], run_length * Form::lanes);
    }
  }

 private:
  template <class MemorySpace, class MakePart>
  void run(const MakePart& make_part) const {
    std::size_t first = 0;
    if constexpr (Multi) {
      // Columns together save launches, and passes over rows that hold them side by side.
      constexpr int width = 4 / Form::lanes;
      for (; first + width <= columns; first += width) run<MemorySpace, width>(make_part, first);
    }
    for (; first < columns; ++first) run<MemorySpace, 1>(make_part, first);
  }

  template <class MemorySpace, int Width, class MakePart>
  void run(const MakePart& make_part, std::size_t first) const {
    using Terms = ColumnTerms<Form, Width, X, Y>;
    using Argument = ExactArgument<typename Terms::Value, typename Terms::Sum, MemorySpace>;
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> calls(
        space, 0, static_cast<std::int64_t>(rows) * Form::calls);
    const Kokkos::View<Scalar, MemorySpace, Kokkos::MemoryUnmanaged> not_awaited;
    Impl::dispatch(label, calls, Hints{}, Terms{x.from(first), y.from(first)},
                   Impl::make_reduction(make_part(Argument{}, first)), not_awaited);
  }
};

}  // namespace ReduceX::Impl::Blas
