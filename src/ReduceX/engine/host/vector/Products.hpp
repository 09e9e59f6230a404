#pragma once

// Sums one batch of products exactly. Where nothing overflows or underflows, a product of floats is
// one double, and a product of doubles is two: the rounded product, and its error.

#include <ReduceX/engine/host/vector/Slicing.hpp>

namespace ReduceX::Impl::Host {
namespace {

template <class T>
constexpr bool has_error = sizeof(T) == sizeof(double);

struct Pieces {
  Doubles rounded, error;
};

/// One vector of products, in some order, from twice as many factors.
template <class T>
Pieces multiply(const T* factors) {
  const auto first = load_widened<Doubles, T>(factors, EachLane{});
  const auto second = load_widened<Doubles, T>(factors + lanes, EachLane{});
  const Doubles a = interleave<0>(first, second, EachLane{});
  const Doubles b = interleave<1>(first, second, EachLane{});
  const Doubles rounded = a * b;
  return {rounded, has_error<T> ? fused_subtract(a, b, rounded) : Doubles{}};
}

/// The rounded products take `Count` slices, and their errors as many, from one slice lower.
template <int Count, class T>
void slice_products(const T* factors, std::size_t count, int unit_exponent, Slices& slices) {
  constexpr int offset = has_error<T> ? 1 : 0;
  Slicer<Count + offset> slicer(unit_exponent);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; i += lanes) {
    const Pieces pieces = multiply(factors + 2 * i);
    slicer.template add<offset, Count + offset>(pieces.rounded);
    if constexpr (has_error<T>) slicer.template add<0, Count>(pieces.error);
  }
  for (int k = 0; k < Count + offset; ++k)
    slices.total[k] = slicer.total(k, has_error<T> && k > 0 && k < Count ? 2 * count : count);
}

template <class T>
BatchOutcome sum_products(const T* factors, std::size_t count, Slices& slices, double* pieces) {
  using Format = FloatFormat<T>;
  Exponents found[2];
  find_exponents(factors, 2 * count, found);
  const auto [a, b] = found;
  if (a.highest == int{Format::special_exponent} || b.highest == int{Format::special_exponent})
    return BatchOutcome::refused;
  if (a.lowest > a.highest || b.lowest > b.highest) {
    slices.count = 0;
    return BatchOutcome::sliced;
  }

  // Two mantissas make 105 or 106 bits. So the rounded product is a whole number of the second
  // slice's units, and the error is at most 2^52 of the first's.
  constexpr int offset = has_error<T> ? 1 : 0;
  const int lowest = a.lowest + b.lowest;
  const int bits = a.highest + b.highest - lowest + 2 * Format::precision;
  const int unit_exponent = lowest + 2 * Format::unit_exponent;
  slices.count = slices_for(bits);
  slices.position = static_cast<unsigned>(lowest);
  if (a.lowest == 0 || b.lowest == 0 || !has_room(unit_exponent, slices.count))
    return BatchOutcome::refused;

  if (slices.count <= Slices::max_count && rounds_to_nearest()) {
    with_constant<Slices::max_count - offset>(slices.count - offset, [&](auto constant) {
      slice_products<constant.value>(factors, count, unit_exponent, slices);
    });
    return BatchOutcome::sliced;
  }
  for (std::size_t i = 0; i < count; i += lanes) {
    const Pieces each = multiply(factors + 2 * i);
    __builtin_memcpy(pieces + i, &each.rounded, sizeof each.rounded);
    __builtin_memcpy(pieces + count + i, &each.error, sizeof each.error);
  }
  return BatchOutcome::split;
}

}  // namespace
}  // namespace ReduceX::Impl::Host
