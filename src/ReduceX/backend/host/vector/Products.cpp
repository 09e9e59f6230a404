// Sums one batch of products exactly. Where nothing overflows or underflows, a product of floats is
// one double, and a product of doubles is two: the rounded product, and its error.

#include <ReduceX/backend/host/vector/Slicing.hpp>

namespace ReduceX::Impl::Host {
namespace {

template <class T>
constexpr bool has_error = sizeof(T) == sizeof(double);

struct Pieces {
  Doubles rounded, error;
};

/// One vector of products. The factors may be a user's own, in main memory, so this asks for the
/// next batch, whose loads then overlap this one's arithmetic.
template <class T>
Pieces multiply(const T* left, const T* right) {
  const T* const both[] = {left, right};
  for (const T* factors : both) {
    const auto ahead = reinterpret_cast<std::uintptr_t>(factors) + max_batch * sizeof(T);
    __builtin_prefetch(reinterpret_cast<const void*>(ahead));  // NOLINT(*-no-int-to-ptr)
  }
  const auto a = load_widened<Doubles, T>(left, EachLane{});
  const auto b = load_widened<Doubles, T>(right, EachLane{});
  const Doubles rounded = a * b;
  return {rounded, has_error<T> ? fused_subtract(a, b, rounded) : Doubles{}};
}

/// The rounded products take `Count` slices, and their errors as many, from one slice lower.
template <int Count, class T>
void slice_products(const T* left, const T* right, std::size_t count, int unit_exponent,
                    Slices& slices) {
  constexpr int offset = has_error<T> ? 1 : 0;
  Slicer<Count + offset> slicer(unit_exponent);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; i += lanes) {
    const Pieces pieces = multiply(left + i, right + i);
    slicer.template add<offset, Count + offset>(pieces.rounded);
    if constexpr (has_error<T>) slicer.template add<0, Count>(pieces.error);
  }
  for (int k = 0; k < Count + offset; ++k)
    slices.total[k] = slicer.total(k, has_error<T> && k > 0 && k < Count ? 2 * count : count);
}

}  // namespace

template <InstructionSet Set, class T>
BatchOutcome sum_products(const T* left, const T* right, std::size_t count, Slices& slices,
                          double* pieces) {
  using Format = FloatFormat<T>;
  const Exponents a = find_exponents(left, count);
  const Exponents b = right == left ? a : find_exponents(right, count);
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
      slice_products<constant.value>(left, right, count, unit_exponent, slices);
    });
    return BatchOutcome::sliced;
  }
  for (std::size_t i = 0; i < count; i += lanes) {
    const Pieces each = multiply(left + i, right + i);
    __builtin_memcpy(pieces + i, &each.rounded, sizeof each.rounded);
    __builtin_memcpy(pieces + count + i, &each.error, sizeof each.error);
  }
  return BatchOutcome::split;
}

REDUCEX_IMPL_COMPILE(sum_products, float);
REDUCEX_IMPL_COMPILE(sum_products, double);

}  // namespace ReduceX::Impl::Host
