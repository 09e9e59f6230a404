#include <cmath>
#include <limits>

#include "Inputs.hpp"

namespace Testing {

namespace {

template <class T>
struct Products {
  using Limits = std::numeric_limits<T>;
  static constexpr int bottom = Limits::min_exponent - Limits::digits;
  static constexpr int top = Limits::max_exponent - 1;
  std::vector<Input<T>> inputs;

  void add(const std::string& name, std::vector<T> factors) {
    inputs.push_back({name, factors, reference_dot(factors)});
    for (std::size_t i = 0; i < factors.size(); i += 2) factors[i] = -factors[i];
    inputs.push_back({"-" + name, factors, reference_dot(factors)});
  }

  void add_extremes() {
    const T max = Limits::max();
    const T tiny = Limits::denorm_min();
    const T infinity = Limits::infinity();
    const T after_one = 1 + Limits::epsilon();
    add("empty", {});
    add("zeros", {-T{0}, 5, 0, -T{0}, max, 0});
    add("products overflow and cancel", {max, max, 3, 5, -max, max});
    add("overflows", {max, 2});
    add("underflows to a signed zero", {tiny, tiny});
    add("half of the least, a tie", {tiny, T{0.5}});
    add("just above that tie", {tiny, T{0.5}, tiny, tiny});
    add("subnormal times huge", {3 * tiny, max});
    add("only the error is left", {after_one, after_one, -1, 1 + 2 * Limits::epsilon()});
    add("a tie", {1, 1, Limits::epsilon(), T{0.5}});
    add("a tie broken from far below", {1, 1, Limits::epsilon(), T{0.5}, tiny, tiny});
    add("a tie broken from below",
        {after_one, 1, Limits::epsilon(), T{0.5}, T{0x1p-70}, -T{0x1p-70}});
    add("infinity", {1, 2, infinity, tiny, max, -max});
    add("infinity times zero", {1, 2, 0, infinity});
    add("both infinities", {infinity, infinity, -3, infinity});
    add("NaN times zero", {0, Limits::quiet_NaN(), 0, 0});
  }

  /// Products that cancel but for their rounding errors, so that every bit of each counts.
  void add_random(std::size_t count, int x_lowest, int y_lowest, int width) {
    const auto seed = static_cast<unsigned>(inputs.size());
    const auto x = random_terms<T>(count, x_lowest, x_lowest + width, seed);
    const auto y = random_terms<T>(count, y_lowest, y_lowest + width, seed + 1);
    auto factors = interleave(x, y);
    const std::string name = std::to_string(count) + " of width " + std::to_string(width) +
                             " from " + std::to_string(x_lowest) + ", " + std::to_string(y_lowest);
    add(name, factors);
    for (std::size_t i = 0; i < count; ++i)
      factors.insert(factors.end(), {-x[i], i % 16 == 0 ? std::nextafter(y[i], T{0}) : y[i]});
    inputs.push_back({"cancelling " + name, factors, reference_dot(factors)});
  }

  void add_random() {
    for (const int width : {0, 1, 2, 20, 24, 25, 27, 28, 50, 51, 76, 77, 105, 106, top / 2, top}) {
      add_random(70, -width / 2, -width / 2, width);
      add_random(9, bottom, top - width, width);
      // The products' errors on both sides of the least normal, and products near the largest.
      for (const int step : {-1, 30, 54})
        add_random(9, bottom / 2 + step, bottom / 2 + 53, width / 4);
      add_random(9, top / 2 - width - 30, top / 2 - width - 3, width);
    }
    add_random(700, bottom, bottom, top - bottom);
    for (const std::size_t count : {511U, 513U, 4097U}) add_random(count, -10, -10, 20);
  }

  void add_carries() {
    const T all_ones = 2 - Limits::epsilon();
    for (const int exponent : {0, 7, 15, 31}) {
      add("run of ones at " + std::to_string(exponent),
          interleave(std::vector<T>(3000, std::ldexp(all_ones, exponent)),
                     std::vector<T>(3000, all_ones)));
    }
    std::vector<T> ones;
    for (int exponent = -top / 2; exponent < top / 2; exponent += Limits::digits)
      ones.insert(ones.end(), {std::ldexp(all_ones, exponent), 1});
    ones.insert(ones.end(), {Limits::epsilon(), std::ldexp(T{1}, -top / 2)});
    add("carry through many words", ones);
  }
};

}  // namespace

template <class T>
const std::vector<Input<T>>& hard_products() {
  static const std::vector<Input<T>> inputs = [] {
    Products<T> products;
    products.add_extremes();
    products.add_random();
    products.add_carries();
    return products.inputs;
  }();
  return inputs;
}

template const std::vector<Input<float>>& hard_products();
template const std::vector<Input<double>>& hard_products();

}  // namespace Testing
