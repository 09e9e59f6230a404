#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "Inputs.hpp"

namespace Testing {

namespace {

/// A few terms whose exponents lie where a level of doubles or a word ends.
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

/// A row whose sum is so near a tie that only a right margin can tell. Its lengths lie about those
/// at which a list is full or a kernel changes, and its tiny terms at every depth that a proof has.
template <class T>
std::vector<T> near_tie(std::mt19937_64& random) {
  constexpr int digits = std::numeric_limits<T>::digits;
  constexpr std::size_t lengths[] = {6,  8,  15, 16, 17, 24, 25,  31, 39,
                                     40, 41, 49, 63, 64, 81, 127, 200};
  const std::size_t length = lengths[random() % std::size(lengths)];
  const auto any = [&] {
    return 1 + std::ldexp(static_cast<T>(random() >> (65 - digits)), 1 - digits);
  };
  const auto sign = [&] { return random() % 2 == 0 ? T{1} : T{-1}; };
  const int top = digits == 24 ? 60 : static_cast<int>(random() % 3) * 800 - 800;
  std::vector<T> terms{std::ldexp(any(), top), std::ldexp(T{1}, top - digits)};

  // Large pairs cancel. Of one sign in the first half, they use all of a slice's headroom.
  std::vector<T> closing;
  const int above = static_cast<int>(random() % 4 == 0 ? random() % 60 : 0);
  for (std::size_t pairs = random() % 3 == 0 ? (length - 4) / 2 : random() % 2; pairs != 0;
       --pairs) {
    terms.push_back(
        std::ldexp(any(), top + above - static_cast<int>(random() % 8 == 0 ? random() % 70 : 0)));
    closing.push_back(-terms.back());
  }
  // Many tiny terms of one sign outweigh one larger term of the other, or just fail to.
  const int depth = top - digits - 1 - static_cast<int>(random() % 75);
  const T lean = sign();
  double crowd = 0;
  while (terms.size() + closing.size() + 1 < length) {
    terms.push_back(lean * std::ldexp(any(), depth - 8));
    crowd += terms.back();
  }
  terms.push_back(
      static_cast<T>(-crowd * (1 + std::ldexp(sign(), -static_cast<int>(random() % digits)))));
  terms.insert(terms.end(), closing.begin(), closing.end());
  if (random() % 2 == 0) std::shuffle(terms.begin(), terms.end(), random);
  if (random() % 2 == 0) std::transform(terms.begin(), terms.end(), terms.begin(), std::negate<>());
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
    for (int row = 0; row < 600; ++row) {
      const auto terms = near_tie<T>(random);
      add(pairs ? interleave(terms, std::vector<T>(terms.size(), 1)) : terms);
    }
    // These fill lists many times over: with terms of like size, and with terms of every size.
    for (const int reach : {10, 100, high - 12}) {
      const auto terms = random_terms<T>(reach == 10 ? 5000 : 300, -reach, reach, 3);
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
