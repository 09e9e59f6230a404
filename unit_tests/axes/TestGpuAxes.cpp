// The real kernels for axes, on host threads.

#include <ReduceX/linalg/blas/Columns.hpp>

#include "engine/gpu/StandIn.hpp"
#include "support/Fields.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

template <class Part, class Problem, class F>
std::vector<double> sums_of(Gpu::Context& context, Problem problem, const F& functor) {
  std::vector<double> sums(problem.kept.length);
  problem.targets[0] = Along::Target<1>::dense(sums.data(), 8, Form::rounded, problem.kept);
  const Reduction<Part> reduction(Part{});
  const SpaceDefaults defaults(Backend::cuda);
  const ReduceX::Hints hints;
  Request request = reduction.request("", defaults, hints, 3, 1);
  request.along_axes = true;
  Along::on_gpu<StandInDevice<true>, void>({context, nullptr, request}, problem, functor,
                                           reduction);
  return sums;
}

void check(Gpu::Context& context, const Field<double>& field) {
  using Kept = Along::Box<std::uint64_t, 1>;
  const auto outer = std::uint64_t(field.outer), kept = std::uint64_t(field.kept),
             inner = std::uint64_t(field.inner);
  const Along::Problem<Kept, Along::Box<std::uint64_t, 2>, Along::Strides<1, 2>, 1> problem{
      {{}, {kept}, kept},
      {{}, {inner, outer}, inner * outer},
      inner,
      {{inner}, {1, kept * inner}},
      {}};
  using Sum = ExactPart<double, Output<void>>;
  EXPECT_EQ(sums_of<Sum>(context, problem, Along::ReadElement<double>{field.terms.data()}),
            field.sums)
      << field.name();
  if (inner != 1) return;

  // As products with 1 they are first estimated, which leaves those that cancel in doubt.
  using Terms = decltype(Blas::gemv_terms<double>({}, {}));
  using Products = ExactPart<Terms::Sum, Output<void>>;
  const double one = 1;
  EXPECT_EQ(sums_of<Products>(context,
                              Along::Problem<Kept, Kept, Blas::RowAndColumn, 1>{
                                  problem.kept, {{}, {outer}, outer}, 1, {}, {}},
                              Terms{{field.terms.data(), field.kept, 1}, {&one, 0, 0}}),
            field.sums)
      << field.name();
}

TEST(StandInAxes, ShortLongAndSplitSumsShareOneWorkspace) {
  for (auto device : {h100, mi300x}) {
    device.multiprocessors = 1;
    Gpu::Context context(std::make_unique<StandInRuntime>(device));
    for (const auto [outer, kept, inner] :
         {std::array{2, 9, 40}, {9001, 5, 1}, {1, 1, 40011}, {1100, 40, 1}, {30, 70, 1}})
      check(context, Field<double>(outer, kept, inner));
  }
}

}  // namespace
