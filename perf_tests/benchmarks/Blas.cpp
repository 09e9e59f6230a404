#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_nrm2.hpp>

#include "Outputs.hpp"
#include "support/VendorAlgebra.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Array<Space, double>;

struct AddProducts {
  Vector x, y;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i) * y(i); }
};
struct AddSquares {
  Vector x;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i) * x(i); }
};

template <class F>
double plain_sum(std::size_t size, const F& functor) {
  double sum = 0;
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(0, size), functor, Kokkos::Sum<double>(sum));
  return sum;
}

auto products_of_repeat(const std::vector<double>& x, const std::vector<double>& y,
                        std::size_t size) {
  return accumulate_repeat<ReduceX::ProductAccumulator<double>>(
      size, [&](auto& sum, std::size_t i) { sum.add_product(x[i], y[i]); }, x.size());
}

std::vector<Contender> dots(Shape shape, std::size_t size) {
  const auto left = shaped_pattern<double>(shape, 128);
  auto right = left;
  std::rotate(right.begin(), right.begin() + 128, right.end());
  const Vector x = repeat<Space>(left, size);
  const Vector y = repeat<Space>(right, size);
  const double expected = products_of_repeat(left, right, size).round();
  const double allowance =
      rounding_allowance<double>(size) * 128;  // Products of both signs cancel.
  std::vector all{
      contender("ReduceX", expected, 0, [=](double& dot) { dot = ReduceX::Blas::dot(x, y); }),
      contender("KokkosBlas", expected, allowance,
                [=](double& dot) { dot = KokkosBlas::dot(x, y); }),
      contender("Kokkos", expected, allowance,
                [=](double& dot) { dot = plain_sum(size, AddProducts{x, y}); })};
  if (const auto vendor = vendor_dot(x.data(), y.data(), size))
    all.push_back(contender("cuBLAS", expected, allowance, vendor));
  return all;
}

std::vector<Contender> norms(Shape shape, std::size_t size) {
  const auto pattern = shaped_pattern<double>(shape, 128);
  const Vector x = repeat<Space>(pattern, size);
  const double expected = products_of_repeat(pattern, pattern, size).round_sqrt();
  const double allowance = rounding_allowance<double>(size);
  std::vector all{
      contender("ReduceX", expected, 0, [=](double& norm) { norm = ReduceX::Blas::nrm2(x); }),
      contender("KokkosBlas", expected, allowance,
                [=](double& norm) { norm = KokkosBlas::nrm2(x); }),
      contender("Kokkos", expected, allowance,
                [=](double& norm) { norm = std::sqrt(plain_sum(size, AddSquares{x})); })};
  if (const auto vendor = vendor_nrm2(x.data(), size))
    all.push_back(contender("cuBLAS", expected, allowance, vendor));
  return all;
}

}  // namespace

void add_blas() {
  for (const Shape shape : shapes) {
    if (shape >= Shape::whole) continue;  // Their products overflow.
    for (const int power : size_powers<Space>()) {
      const auto add = [&](const char* name, double gpu_limit, const auto& make) {
        const bool held = power >= 16;
        compare(title<Space>("blas/" + std::string(name) + "/" + data_name<double>(shape),
                             two_to_the(power)),
                {{"ReduceX", "KokkosBlas", held && is_gpu<Space> ? gpu_limit : 0},
                 {"ReduceX", "Kokkos", held && !is_gpu<Space> && shape == Shape::tame ? 1.5 : 0},
                 {"ReduceX", "cuBLAS"}},
                [=] { return make(shape, std::size_t{1} << power); });
      };
      add("dot", 1.05, &dots);
      add("nrm2", 1.3, &norms);
    }
  }
}

}  // namespace Perf
