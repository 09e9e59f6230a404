// A static object that was made before ReduceX's first call outlives every static of ReduceX's.
// Its destructor may still reduce, with the defaults that were set, and finalize Kokkos.

#include <ReduceX.hpp>
#include <cstdlib>
#include <memory>

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
std::weak_ptr<int> token;

struct Ones {
  KOKKOS_FUNCTION void operator()(int /*i*/, double& sum) const { sum += 1; }
};

struct Late {
  ~Late() {
    double sum = 0;
    Kokkos::parallel_reduce(Kokkos::RangePolicy<Host>(0, 9), Ones{},
                            ReduceX::ExactSum<double>(sum));
    const bool right = sum == 9 && !token.expired();
    Kokkos::finalize();
    if (!right) std::_Exit(1);
  }
};

}  // namespace

int main() {
  Kokkos::initialize();
  static const Late late;
  const auto held = std::make_shared<int>(1);
  token = held;
  ReduceX::SpaceTraits<Host>::set_defaults(
      ReduceX::Occupancy::custom([held](int, int, int, std::int64_t) { return *held; }));
}
