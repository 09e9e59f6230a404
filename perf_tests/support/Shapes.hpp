#pragma once

// Columns of terms that are shaped as the fields of simulations are.

#include "Data.hpp"

namespace Perf {

enum class Shape {
  tame,    ///< A smooth field of both signs
  noise,   ///< Three terms in ten are only round-off.
  floor,   ///< A few clouds, over a tracer's floor of 1e-30
  tails,   ///< A Gaussian, out to 1e-130
  mirror,  ///< `tails`, odd about the middle, so that a column's sum is zero
  whole,   ///< Terms over nearly the whole range
  cancels  ///< `whole`, odd about the middle
};

inline constexpr Shape shapes[] = {Shape::tame,   Shape::noise, Shape::floor,  Shape::tails,
                                   Shape::mirror, Shape::whole, Shape::cancels};

/// The first four are those of real codes, and the rest are made to be hard.
inline bool is_real(Shape shape) { return shape <= Shape::tails; }

template <class T>
std::string data_name(Shape shape) {
  constexpr const char* names[] = {"tame", "noise", "floor", "tails", "mirror", "whole", "cancels"};
  return std::string(type_name<T>) + "/" + names[static_cast<int>(shape)];
}

/// An odd number of columns, of about `size` terms in all. Floats get a fifth of the exponents.
template <class T>
std::vector<T> shaped_pattern(Shape shape, std::size_t length, std::size_t size = period) {
  constexpr bool is_float = std::is_same_v<T, float>;
  std::mt19937_64 random(1);
  const auto uniform = [&] { return std::uniform_real_distribution<double>()(random); };
  std::vector<T> pattern((std::min(size, period) / length | 1) * length);
  for (std::size_t first = 0; first < pattern.size(); first += length) {
    const double centre = uniform();
    for (std::size_t k = 0; k < length; ++k) {
      const double chance = uniform(),
                   away = (static_cast<double>(k) + 0.5) / static_cast<double>(length) - centre;
      double term = uniform() / 0.7 - 0.3;
      if (shape == Shape::noise && chance < 0.3) term *= is_float ? 1e-8 : 1e-17;
      if (shape == Shape::floor) term *= chance < 0.15 ? 1e-3 : 1e-30;
      if (shape == Shape::tails || shape == Shape::mirror)
        term *= std::exp((is_float ? -60 : -300) * away * away);
      if (shape >= Shape::whole)
        term = std::ldexp(term, static_cast<int>((chance - 0.5) * (is_float ? 190 : 1900)));
      const bool is_mirrored =
          (shape == Shape::mirror || shape == Shape::cancels) && 2 * k >= length;
      pattern[first + k] = is_mirrored ? -pattern[first + length - 1 - k] : static_cast<T>(term);
    }
  }
  return pattern;
}

}  // namespace Perf
