// The accumulators, their saved form, and Blas. The argument is this folder.

#include <ReduceX.hpp>
#include <cmath>
#include <limits>
#include <type_traits>

#include "Check.hpp"

namespace Released {

using ReduceX::ProductAccumulator;
using ReduceX::Superaccumulator;
using Complex = Kokkos::complex<double>;

static_assert(std::is_trivially_copyable_v<Superaccumulator<double>>);
static_assert(std::is_trivially_copyable_v<ProductAccumulator<float>>);

void accumulators() {
  Superaccumulator<double> sum, other;
  (sum += 0x1p60) += 1.0F;
  sum += 2;
  other -= 0x1p60;
  sum += other;
  CHECK(sum.round() == 3 && sum != other && !(sum == other));

  ProductAccumulator<double> products;
  products.add_product(1e200, 1e200);
  products.add_product(2, 3.0F);
  products += sum;
  products.add_product(-1e200, 1e200);
  CHECK(products.round() == 9 && products.round_sqrt() == 3);
  ProductAccumulator<double> more;
  more += 10.0;
  more -= 1.0;
  CHECK(more == products);
  more += products;
  CHECK(more != products && more.round() == 18);

  ProductAccumulator<Complex> square;
  square.add_product(Complex(1, 2), Complex(1, 2));
  CHECK(square.round() == Complex(-3, 4));
}

/// Components of every form: positive over the whole range, negative, zero, NaN and infinite.
template <template <class> class Accumulator, class T>
Accumulator<Kokkos::Array<T, 6>> every_form() {
  using Limits = std::numeric_limits<T>;
  using Six = Kokkos::Array<T, 6>;
  Accumulator<Six> sum;
  sum += Six{Limits::max(), -3, 0, Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};
  sum += Six{Limits::max(), Limits::min(), 0, 1, 1, 1};
  sum += Six{Limits::denorm_min(), 0, 0, 0, 0, 0};
  return sum;
}

/// A number beyond the range of T at both ends, if the accumulator takes products.
template <template <class> class Accumulator, class T>
Accumulator<T> widest() {
  using Limits = std::numeric_limits<T>;
  Accumulator<T> sum;
  sum -= Limits::max();
  sum += Limits::denorm_min();
  if constexpr (std::is_same_v<Accumulator<T>, ProductAccumulator<T>>) {
    sum.add_product(Limits::max(), Limits::max());
    sum.add_product(Limits::denorm_min(), Limits::denorm_min());
  }
  return sum;
}

template <class Sum>
void opens(const std::string& path, const Sum& expected) {
  const std::string bytes = read_file(path);
  const Sum loaded = ReduceX::load_accumulator<Sum>(bytes.data(), bytes.size());
  check(loaded == expected, path.c_str(), __FILE__, __LINE__);
  const std::vector<std::byte> again = ReduceX::save_accumulator(loaded);
  CHECK(again == ReduceX::save_accumulator(expected));
  CHECK(ReduceX::load_accumulator<Sum>(again) == expected);
  CHECK(throws<std::invalid_argument>(
      [&] { return ReduceX::load_accumulator<Sum>(bytes.data(), bytes.size() - 1); }));
}

template <template <class> class Accumulator>
void saved(const std::string& stem) {
  opens(stem + "_float.rdxa", widest<Accumulator, float>());
  opens(stem + "_double.rdxa", widest<Accumulator, double>());
  opens(stem + "_6_floats.rdxa", every_form<Accumulator, float>());
  opens(stem + "_6_doubles.rdxa", every_form<Accumulator, double>());
  Accumulator<Complex> number;
  number += Complex(0x1p60, -0.1);
  number += Complex(1, 0x1p-200);
  opens(stem + "_complex.rdxa", number);
}

void blas() {
  namespace Blas = ReduceX::Blas;
  const auto x = to_view<double>({0x1p60, 1, -0x1p60});
  const auto y = to_view<double>({2, -3, 6});
  const auto ones = to_view<float>({1, 1, 1});
  CHECK(Blas::sum(x) == 1 && Blas::sum(Space(), x) == 1);
  CHECK(Blas::dot(x, ones) == 1 && Blas::dot(Space(), y, y) == 49);
  CHECK(Blas::nrm1(y) == 11 && Blas::nrm2(y) == 7 && Blas::nrm2_squared(y) == 49);
  CHECK(throws<std::invalid_argument>([&] { Blas::dot(y, to_view<double>({1})); }));
  const auto z = to_view<Complex>({Complex(3, 4)});
  CHECK(Blas::dot(z, z) == Complex(25, 0));

  const Kokkos::View<double, Memory> cell("cell");
  Blas::sum(cell, x);
  CHECK(holds(cell, {1}));

  const auto flat = to_view<double>({3, -4, 5, 12});
  const Kokkos::View<double**, Kokkos::LayoutLeft, Memory> columns(flat.data(), 2, 2);
  const Kokkos::View<double*, Memory> each("each", 2);
  Blas::sum(Space(), each, columns);
  CHECK(holds(each, {-1, 17}));
  Blas::dot(each, columns, columns);
  CHECK(holds(each, {25, 169}));
  Blas::nrm1(each, columns);
  CHECK(holds(each, {7, 17}));
  Blas::nrm2(Space(), each, columns);
  CHECK(holds(each, {5, 13}));
  Blas::nrm2_squared(each, columns);
  CHECK(holds(each, {25, 169}));
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string folder = std::string(argc > 1 ? argv[1] : ".") + "/0.1/files";
  accumulators();
  saved<Superaccumulator>(folder + "/sum");
  saved<ProductAccumulator>(folder + "/products");
  blas();
  return failures == 0 ? 0 : 1;
}
