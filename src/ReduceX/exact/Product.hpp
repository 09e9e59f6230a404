#pragma once

#include <ReduceX/exact/FloatFormat.hpp>

namespace ReduceX::Impl {

/// The two factors of a product, as numbers or as their bits.
template <class T>
struct Factors {
  T a, b;
};

/// The exact product of two Ts. If both are finite, it is (high * 2^64 + low) * 2^position, in
/// units of the square of the format's unit.
template <class T>
struct Product {
  using Format = FloatFormat<T>;
  using Term = Factors<typename Format::Bits>;

  bool negative;
  unsigned position;
  std::uint64_t low;
  std::uint64_t high = 0;

  REDUCEX_IMPL_FORCEINLINE explicit Product(Term term)
      : negative(Format::negative(term.a ^ term.b)),
        position(Format::position(term.a) + Format::position(term.b)),
        low(std::uint64_t{lower(term.a)} * lower(term.b)) {
    if constexpr (Format::precision > 32) {
      // In halves, which is how a GPU multiplies. The upper ones are short, so no sum overflows.
      const std::uint64_t middle = std::uint64_t{lower(term.a)} * upper(term.b) +
                                   (std::uint64_t{upper(term.a)} * lower(term.b) + (low >> 32));
      high = std::uint64_t{upper(term.a)} * upper(term.b) + (middle >> 32);
      low = middle << 32 | static_cast<std::uint32_t>(low);
    }
  }

  REDUCEX_IMPL_FORCEINLINE static bool is_special(Term term) {
    return Format::is_special(term.a) || Format::is_special(term.b);
  }

  REDUCEX_IMPL_FORCEINLINE static Special special_kind(Term term) {
    if (Format::is_nan(term.a) || Format::is_nan(term.b) || Format::is_zero(term.a) ||
        Format::is_zero(term.b)) {
      return not_a_number;
    }
    return Format::negative(term.a ^ term.b) ? minus_infinity : plus_infinity;
  }

 private:
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t lower(typename Format::Bits bits) {
    return static_cast<std::uint32_t>(Format::mantissa(bits));
  }
  REDUCEX_IMPL_FORCEINLINE static std::uint32_t upper(typename Format::Bits bits) {
    return static_cast<std::uint32_t>(std::uint64_t{Format::mantissa(bits)} >> 32);
  }
};

}  // namespace ReduceX::Impl
