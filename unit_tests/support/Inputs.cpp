#include "Inputs.hpp"

#include <TestData.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <limits>
#include <random>
#include <sstream>

namespace Testing {

template <class T>
std::vector<T> random_terms(std::size_t count, int lowest, int highest, unsigned seed) {
  constexpr int digits = std::numeric_limits<T>::digits;
  std::mt19937_64 random(seed);
  std::vector<T> terms(count);
  for (T& term : terms) {
    const auto mantissa = static_cast<T>((random() | std::uint64_t{1} << 63) >> (64 - digits));
    const int exponent =
        lowest + static_cast<int>(random() % static_cast<unsigned>(highest - lowest + 1));
    term = std::ldexp(random() % 2 == 0 ? mantissa : -mantissa, exponent - digits + 1);
  }
  return terms;
}

template <class T>
std::vector<T> ill_conditioned(std::size_t count, unsigned seed) {
  std::vector<T> terms = random_terms<T>(count / 3, 30, 100, seed);
  for (std::size_t i = 0; i < count / 3; ++i) terms.push_back(-terms[i]);
  for (const T small : random_terms<T>(count - terms.size(), -40, -10, seed + 1))
    terms.push_back(small);
  std::shuffle(terms.begin(), terms.end(), std::mt19937(seed));
  return terms;
}

namespace {

template <class T>
struct Collection {
  using Limits = std::numeric_limits<T>;
  static constexpr int bottom = Limits::min_exponent - Limits::digits;
  static constexpr int top = Limits::max_exponent - 1;
  std::vector<Input<T>> inputs;

  void add(const std::string& name, std::vector<T> terms) {
    inputs.push_back({name, terms, reference_sum(terms)});
    for (T& term : terms) term = -term;
    inputs.push_back({"-" + name, terms, reference_sum(terms)});
  }

  void add_extremes() {
    const T max = Limits::max();
    const T half_last_place = std::ldexp(T{1}, top - Limits::digits);
    const T tiny = Limits::denorm_min();
    add("empty", {});
    add("zeros", {T{0}, -T{0}, -T{0}});
    add("only negative zero", {-T{0}});
    add("cancels to zero", {T{3}, tiny, -T{3}, -tiny});
    add("overflows on the way", {max, max, max, -max, -max, tiny, -tiny});
    add("overflows", {max, max});
    add("rounds up to overflow", {max, half_last_place});
    add("just short of overflow", {max, half_last_place, -tiny});
    add("subnormal to normal", {Limits::min() - tiny, tiny});
    add("normal to subnormal", {Limits::min(), -tiny});
    add("borrow through every word", {std::ldexp(T{1}, top), -tiny});
    for (const std::size_t place : {0U, 700U, 2999U}) {
      std::vector<T> terms = random_terms<T>(3000, -10, 10, 1);
      terms[place] = Limits::infinity();
      add("infinity", terms);
      terms[1500] = -Limits::infinity();
      add("both infinities", terms);
      terms[1500] = Limits::signaling_NaN();
      add("NaN and infinity", terms);
      terms[place] = 1;
      add("NaN", terms);
    }
  }

  void add_ties() {
    for (int exponent = bottom + Limits::digits + 1; exponent < top; exponent += top / 25) {
      const T even = std::ldexp(T{1}, exponent);
      const T half = std::ldexp(T{1}, exponent - Limits::digits);
      const std::string at = " at " + std::to_string(exponent);
      add("tie down" + at, {even, half});
      add("tie up" + at, {even + 2 * half, half});
      add("above a tie" + at, {even, half, Limits::denorm_min()});
      add("below a tie" + at, {even + 2 * half, half, -Limits::denorm_min()});
    }
  }

  void add_random() {
    std::mt19937_64 random(7);
    for (const std::size_t count : {1U, 2U, 10U, 100U, 5000U}) {
      std::vector<T> terms(count);
      for (T& term : terms) {
        do {
          const std::uint64_t bits = random();
          std::memcpy(&term, &bits, sizeof term);
        } while (!(std::abs(term) < Limits::max() / 64));
      }
      add("random bits", terms);
    }
    // Each width on both sides of a slice's border, at the bottom, middle and top of the range.
    for (const int slices : {1, 2, 3, 4, 5, 6, 7}) {
      for (int width = 52 * slices - Limits::digits - 2; width <= 52 * slices - Limits::digits;
           ++width) {
        if (width < 0 || width > top - bottom - 40) continue;
        for (const int lowest : {bottom, Limits::min_exponent, Limits::min_exponent + 52,
                                 -width / 2, top - width - 12}) {
          if (lowest + width > top) continue;
          add("width " + std::to_string(width) + " from " + std::to_string(lowest),
              random_terms<T>(300, lowest, lowest + width, static_cast<unsigned>(width)));
        }
      }
    }
    add("subnormals", random_terms<T>(2000, bottom, Limits::min_exponent - 2, 2));
    for (const std::size_t edge : {32U, 256U, 512U, 1000U, 1024U, 2048U, 4096U, 8192U}) {
      for (const std::size_t count : {edge - 1, edge, edge + 1}) {
        add("cancellation of " + std::to_string(count),
            ill_conditioned<T>(count, static_cast<unsigned>(count)));
      }
    }
  }

  void add_carries() {
    const T all_ones = 2 - Limits::epsilon();
    for (const int exponent : {0, 1, 17, 31, 32, Limits::min_exponent, top - 20}) {
      add("run of ones at " + std::to_string(exponent),
          std::vector<T>(20000, std::ldexp(all_ones, exponent)));
    }
    std::vector<T> ones;
    for (int exponent = Limits::min_exponent; exponent < top - 30; exponent += Limits::digits) {
      ones.push_back(std::ldexp(all_ones, exponent));
    }
    ones.push_back(std::ldexp(Limits::epsilon(), Limits::min_exponent));
    add("carry through every word", ones);
  }
};

}  // namespace

template <class T>
const std::vector<Input<T>>& hard_inputs() {
  static const std::vector<Input<T>> inputs = [] {
    Collection<T> collection;
    collection.add_extremes();
    collection.add_ties();
    collection.add_random();
    collection.add_carries();
    return collection.inputs;
  }();
  return inputs;
}

std::string public_file(const std::string& name) {
  const char* const folder = std::getenv("REDUCEX_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
  return (folder != nullptr ? folder : REDUCEX_TEST_DATA) + ("/" + name);
}

template <class T>
std::optional<std::vector<Input<T>>> public_cases(const std::string& wanted) {
  std::ifstream file(public_file("cases/cases.txt"));
  if (!file) return std::nullopt;
  const auto number = [](const std::string& text) {
    return static_cast<T>(std::strtod(text.c_str(), nullptr));
  };
  std::vector<Input<T>> inputs;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string name, type, operation, expected, colon;
    fields >> name >> type >> operation >> expected >> colon;
    if (name[0] == '#' || operation != wanted || type != (sizeof(T) == 4 ? "f32" : "f64")) continue;
    Input<T> input{name, {}, number(expected)};
    for (std::string value; fields >> value;) {
      const std::size_t star = value.find('*');
      input.terms.insert(input.terms.end(),
                         star == std::string::npos ? 1 : std::stoul(value.substr(star + 1)),
                         number(value));
    }
    inputs.push_back(std::move(input));
  }
  return inputs;
}

template std::vector<float> random_terms(std::size_t, int, int, unsigned);
template std::vector<double> random_terms(std::size_t, int, int, unsigned);
template std::vector<float> ill_conditioned(std::size_t, unsigned);
template std::vector<double> ill_conditioned(std::size_t, unsigned);
template const std::vector<Input<float>>& hard_inputs();
template const std::vector<Input<double>>& hard_inputs();
template std::optional<std::vector<Input<float>>> public_cases(const std::string&);
template std::optional<std::vector<Input<double>>> public_cases(const std::string&);

}  // namespace Testing
