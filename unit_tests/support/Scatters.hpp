#pragma once

#include <cmath>

#include "Spaces.hpp"

namespace Testing {

template <class Space, class T = double>
using ScatterOn = ReduceX::ExactScatter<T, typename Space::memory_space>;

/// Term i goes to cell `first + i / run * step`.
template <class Space, class T>
void deposit(const ScatterOn<Space, T>& scatter, const std::vector<T>& terms, int first,
             int step = 0, int run = 1) {
  const auto x = to_view<Space>(terms);
  Kokkos::parallel_for(
      range<Space>(terms.size()),
      KOKKOS_LAMBDA(int i) { scatter.add(first + i / run * step, x(i)); });
  Kokkos::fence();
}

/// Four terms for each of the first cells, which no three doubles hold. Their sum rounds to 1.
template <class Space>
void widen(const ScatterOn<Space>& scatter, std::size_t cells) {
  std::vector<double> terms;
  for (std::size_t i = 0; i < cells; ++i) terms.insert(terms.end(), {1, 1e-50, 1e-100, 1e-150});
  deposit<Space>(scatter, terms, 0, 1, 4);
}

/// One thread for each cell adds all the terms, in their order.
template <class Space, class T>
void deposit_in_order(const ScatterOn<Space, T>& scatter, const std::vector<T>& terms, int first,
                      int cells = 1) {
  const auto x = to_view<Space>(terms);
  Kokkos::parallel_for(
      range<Space>(cells), KOKKOS_LAMBDA(int c) {
        for (std::size_t i = 0; i < x.size(); ++i) scatter.add(first + c, x(i));
      });
  Kokkos::fence();
}

/// Its sum is 3, all of which passes a GPU's levels by.
inline const std::vector<double> hidden_three{0x1p600,  0x1p400,  0x1p200, 3,
                                              -0x1p600, -0x1p400, -0x1p200};

/// A scatter passes on what it has learnt to later ones of its label.
inline std::string new_label() {
  static int count = 0;
  return "mesh " + std::to_string(++count);
}

template <class Space, class T>
std::vector<T> rounded(const ScatterOn<Space, T>& scatter) {
  const Array<Space, T> sums("sums", scatter.size());
  scatter.round_into(sums);
  return to_vector(sums);
}

template <class Space, class T>
std::vector<T> drained(const ScatterOn<Space, T>& scatter) {
  const Array<Space, T> sums("sums", scatter.size());
  scatter.drain_into(sums);
  return to_vector(sums);
}

/// Puts each input through one cell of a scatter, and short ones twice. With `apart`, each
/// term has a cell of its own instead. `Flags` makes the kernel one of the caller's file.
template <class Space, class T, class Flags = void>
void check_scatter(const std::vector<Input<T>>& inputs, bool apart) {
  std::vector<T> terms, sums;
  std::vector<int> cells;
  std::vector<const std::string*> names;
  for (const Input<T>& input : inputs) {
    for (std::size_t i = 0; i < input.terms.size(); ++i) {
      if (apart && i > 0 && input.terms[i] == input.terms[i - 1]) continue;
      terms.push_back(input.terms[i]);
      cells.push_back(static_cast<int>(sums.size()));
      if (apart) sums.push_back(input.terms[i] + 0), names.push_back(&input.name);
    }
    if (!apart) sums.push_back(input.sum), names.push_back(&input.name);
  }
  const auto x = to_view<Space>(terms);
  const auto to = to_view<Space>(cells);
  const auto scatter = ReduceX::create_scatter_view<T, Space>(
      "inputs", sums.size() + 1, ReduceX::WideCells{apart ? 0 : sums.size()});
  for (const bool drain : {true, false}) {
    Kokkos::parallel_for(
        range<Space>(terms.size()), KOKKOS_LAMBDA(int i) { scatter.add(to(i), x(i)); });
    const auto found = drain ? drained<Space>(scatter) : rounded<Space>(scatter);
    for (std::size_t i = 0; i < sums.size(); ++i)
      ASSERT_TRUE(same_bits(found[i], sums[i])) << *names[i];
    if (terms.size() > 100000) return;
  }
}

}  // namespace Testing
