#pragma once

#include <ReduceX/number/FixedPoint.hpp>

namespace ReduceX::Impl {

/// The most doubles that a list is condensed to.
inline constexpr unsigned max_slices = 16;

/// How a host uses a ThreadSum. It only lists a term, and vector kernels take the whole list. They
/// are compiled in the library, so neither a user's flags nor the rounding mode can matter.
struct HostForm {
  /// How many doubles a list may have, where the library chooses its room.
  static constexpr unsigned long_list = 2048;

  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add(Sum& sum, typename Sum::Term term) {
    sum.keep(term);
  }
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static void add_double(Sum& sum, Strict term) {
    sum.keep_double(term.bits());
  }

  REDUCEX_IMPL_ANY_VISITOR
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE static auto round(const Sum& sum) {
    if (sum.has_doubles()) return sum.words().round();
    return sum.is_wide() ? sum.store().words.round()
                         : round_list<typename Sum::Fixed>(sum.store().term, sum.listed());
  }

  // backend/host/Lists.cpp has these two. They read up to the next multiple of 8 terms.
  template <class Fixed>
  static typename Fixed::Scalar round_list(const typename Fixed::Term* terms, unsigned count);
  /// Writes a few doubles that have the exact sum of the terms, and returns their number.
  /// Returns -1 if the terms spread too far for that, or are so few that it would not pay.
  template <class Fixed>
  static int condense(const typename Fixed::Term* terms, unsigned count, double* slices);
};

}  // namespace ReduceX::Impl
