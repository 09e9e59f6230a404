#pragma once

#include <ReduceX/exact/Span.hpp>

namespace ReduceX::Impl {

/// A cell is a window of 32-bit digits, each in a 64-bit word, and then a word of flags. A term
/// makes no carry: it adds less than 2^32 to a word, so 2^30 terms keep that within its limit.
/// That leaves a bit to see an excess by.
struct CellLayout {
  static constexpr std::int64_t rounded_flag = 1 << special_kinds;  // After one for each Special.
  static constexpr unsigned compact_stride = 4;
  /// For the whole range, in whole 32-byte sectors.
  template <class T>
  static constexpr unsigned whole_stride =
      ((Span<T>::term_bits + digit_bits - 1) / digit_bits + 4) / 4 * 4;

  REDUCEX_IMPL_FORCEINLINE static bool is_within_limit(std::int64_t word) {
    constexpr std::int64_t limit = std::int64_t{1} << 62;
    return word < limit && word > -limit;
  }
};

}  // namespace ReduceX::Impl
