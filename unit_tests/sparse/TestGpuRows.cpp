// The real sparse kernels, on host threads.

#include <ReduceX/algorithm/segmented/OnGpu.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

#include "engine/gpu/StandIn.hpp"
#include "support/Matrices.hpp"

namespace {

using namespace Testing;

template <class T>
void check(Gpu::Context& context, const System<T>& system) {
  std::vector<T> y;
  ReduceX::Impl::Segmented::on_gpu<StandInDevice<true>, void>(
      {context, nullptr, ReduceX::Impl::Caller{"spmv"}}, system.problem(y),
      static_cast<unsigned>(context.properties().warp_size));
  EXPECT_TRUE(same_bits(y, system.product()));
}

TEST(StandInRows, ShortAndLongRowsTwiceOnOneWorkspace) {
  for (auto device : {h100, mi300x}) {
    device.multiprocessors = 1;
    Gpu::Context context(std::make_unique<StandInRuntime>(device));
    check(context, ragged_system<double>(90, 9));
    check(context, ragged_system<float>(40, 9000));
    check(context, ragged_system<double>(40, 17000));
  }
}

TEST(StandInRows, HardInputs) {
  Gpu::Context context(std::make_unique<StandInRuntime>(
      Gpu::DeviceProperties{"small", 1, 64, 4, 65536, 65536, false}));
  check(context, system_of(hard_products<float>()));
  check(context, system_of(hard_products<double>()));
}

}  // namespace
