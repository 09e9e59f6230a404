#pragma once

#include "Spaces.hpp"

namespace Testing {

/// A field as [outer][kept][inner], with the right sum for each `kept`.
template <class T>
struct Field {
  int outer, kept, inner;
  std::vector<T> terms, sums;

  /// Some columns are tame, some spread over the whole range, and some cancel or have an infinity.
  Field(int outer_extent, int kept_extent, int inner_extent)
      : outer(outer_extent), kept(kept_extent), inner(inner_extent) {
    const auto length = std::size_t(outer) * std::size_t(inner);
    const int range = std::numeric_limits<T>::max_exponent - 30;
    terms.resize(length * std::size_t(kept));
    for (int k = 0; k < kept; ++k) {
      const int spread = k % 4 == 0 ? 10 : k % 4 == 1 ? 60 : range;
      auto column = random_terms<T>(length, -spread, spread, unsigned(k));
      for (std::size_t i = 0; k % 4 == 3 && i < (length - 1) / 2 && length != 0; ++i)
        column[length - 1 - i] = -column[i];
      if (k % 23 == 6 && length != 0) column[length / 3] = std::numeric_limits<T>::infinity();
      for (std::size_t i = 0; i < length; ++i)
        terms[(i / std::size_t(inner) * std::size_t(kept) + std::size_t(k)) * std::size_t(inner) +
              i % std::size_t(inner)] = column[i];
      sums.push_back(reference_sum(column));
    }
  }

  std::string name() const {
    return std::to_string(outer) + " x " + std::to_string(kept) + " x " + std::to_string(inner);
  }
};

/// Extents that take each way through the engines: short and long sums, few and many, split or not.
inline const std::vector<std::array<int, 3>> field_extents{
    {1, 1, 1},     {0, 3, 2},    {2, 0, 2},     {1, 301, 72},  {72, 301, 1},  {5, 7, 3},
    {1500, 72, 1}, {9001, 5, 1}, {1, 3, 20011}, {37, 9, 67},   {1, 19, 2100}, {600, 131, 1},
    {700, 11, 3},  {9, 301, 1},  {1, 301, 24},  {61, 140, 18}, {2, 140, 18}};

}  // namespace Testing
