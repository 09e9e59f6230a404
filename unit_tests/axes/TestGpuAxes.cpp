// The real kernels for axes, on host threads.

#include "engine/gpu/StandIn.hpp"
#include "support/Fields.hpp"

namespace {

using namespace Testing;
using namespace ReduceX::Impl;

void check(Gpu::Context& context, const Field<double>& field) {
  using Kept = Along::Box<std::uint64_t, 1>;
  using Part = ExactPart<double, Output<void>>;
  const auto outer = std::uint64_t(field.outer), kept = std::uint64_t(field.kept),
             inner = std::uint64_t(field.inner);
  std::vector<double> sums(kept);
  Along::Problem<Kept, Along::Box<std::uint64_t, 2>, Along::Strides<1, 2>, 1> problem{
      {{}, {kept}, kept},
      {{}, {inner, outer}, inner * outer},
      inner,
      {{inner}, {1, kept * inner}},
      {}};
  problem.targets[0] = Along::Target<1>::dense(sums.data(), 8, Form::rounded, problem.kept);
  Along::on_gpu<StandInDevice<true>, void>({context, nullptr, Caller{"sum_axes"}}, problem,
                                           Along::ReadElement<double>{field.terms.data()},
                                           Reduction<Part>(Part{}));
  EXPECT_EQ(sums, field.sums) << field.name();
}

TEST(StandInAxes, ShortLongAndSplitSumsShareOneWorkspace) {
  for (auto device : {h100, mi300x}) {
    device.multiprocessors = 1;
    Gpu::Context context(std::make_unique<StandInRuntime>(device));
    for (const auto [outer, kept, inner] :
         {std::array{2, 9, 40}, {9001, 5, 1}, {1, 1, 40011}, {1100, 40, 1}})
      check(context, Field<double>(outer, kept, inner));
  }
}

}  // namespace
