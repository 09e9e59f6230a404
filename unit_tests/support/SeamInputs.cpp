#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "Inputs.hpp"

namespace Testing {

namespace {

/// A few terms whose exponents lie where a level of doubles or a window of integers ends.
template <class T>
std::vector<T> seam_terms(std::mt19937_64& random, int centre) {
  using Limits = std::numeric_limits<T>;
  const auto pick = [&](auto... choices) {
    return std::array{choices...}[random() % sizeof...(choices)];
  };
  const int reach = pick(0, 24, 53, 63, 160);
  std::vector<T> terms;
  for (std::size_t count = 1 + random() % 9; terms.size() < count;) {
    if (!terms.empty() && random() % 4 == 0) {
      // A term that cancels an earlier one, or that makes a tie with it.
      const T earlier = terms[random() % terms.size()];
      terms.push_back(pick(-earlier, earlier, (std::nextafter(earlier, T{0}) - earlier) / 2));
      continue;
    }
    const int offset = std::min(reach, pick(0, 24, 27, 36, 53, 63, 77, 106, 159)) + pick(-1, 0, 1);
    const int exponent =
        std::clamp(centre + pick(offset, -offset), Limits::min_exponent - Limits::digits,
                   Limits::max_exponent - 1);
    const T any = 1 + static_cast<T>(random() >> (65 - Limits::digits)) * Limits::epsilon();
    terms.push_back(
        std::ldexp(pick(T{1}, 1 + Limits::epsilon(), 2 - Limits::epsilon(), any, any), exponent) *
        pick(T{1}, T{-1}));
  }
  return terms;
}

}  // namespace

template <class T>
const std::vector<Input<T>>& seam_inputs(bool products) {
  const auto make = [](bool pairs) {
    using Limits = std::numeric_limits<T>;
    const int low = Limits::min_exponent, high = Limits::max_exponent;
    const int centres[] = {0,        0,       low, low + Limits::digits, low / 2, low / 2 + 31,
                           high / 2, high - 1};
    std::mt19937_64 random(15);
    std::vector<Input<T>> all;
    const auto add = [&](const std::vector<T>& terms) {
      all.push_back({"row " + std::to_string(all.size()), terms,
                     pairs ? reference_dot(terms) : reference_sum(terms)});
    };
    for (int row = 0; row < 1500; ++row) {
      const auto terms = seam_terms<T>(random, centres[random() % std::size(centres)]);
      auto others = seam_terms<T>(random, centres[random() % std::size(centres)]);
      others.resize(terms.size(), others[0]);
      add(pairs ? interleave(terms, others) : terms);
    }
    // These fill a window's integer: a first term sets its place, and the rest are its largest.
    for (const T sign : {T{1}, T{-1}}) {
      std::vector<T> terms(5000, sign * std::ldexp(2 - Limits::epsilon(), 26));
      terms[0] = terms[1] = 1 + Limits::epsilon();
      add(pairs ? interleave(terms, std::vector<T>(terms.size(), 2 - Limits::epsilon())) : terms);
    }
    for (const auto& input : pairs ? hard_products<T>() : hard_inputs<T>()) {
      if (input.terms.size() <= 100) all.push_back(input);
    }
    return all;
  };
  static const std::vector<Input<T>> both[] = {make(false), make(true)};
  return both[products ? 1 : 0];
}

template const std::vector<Input<float>>& seam_inputs(bool);
template const std::vector<Input<double>>& seam_inputs(bool);

}  // namespace Testing
