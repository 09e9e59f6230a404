#pragma once

// Which types may number a cell or a bin. A negative index becomes large, and so out of range.

#include <ReduceX/algorithm/scatter/Faults.hpp>
#include <ReduceX/number/Exactly.hpp>

namespace ReduceX::Impl {

/// An integer, an enumeration, or a proxy of either.
template <class Index>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t as_index(const Index& index) {
  using Number = NumberOf<Index>;
  static_assert(std::is_integral_v<Number>,
                "ReduceX::ExactScatter: a cell's index must be an integer");
  const auto number = static_cast<Number>(index);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): a negative index must stay out of range.
  const auto narrow = static_cast<std::uint64_t>(number);
  if constexpr (sizeof(Number) > sizeof narrow)
    return number == narrow ? narrow : ~std::uint64_t{0};
  return narrow;
}

/// Whether `value` is a value of the integer type T. If so, `whole` is that.
template <class T, class Real>
KOKKOS_FORCEINLINE_FUNCTION bool to_whole(Real value, T& whole) {
  constexpr Real past =
      Real{2} * static_cast<Real>(std::uint64_t{1} << (std::numeric_limits<T>::digits - 1));
  if (!(value < past && value >= (std::is_signed_v<T> ? -past : 0))) return false;
  whole = static_cast<T>(value);
  return static_cast<Real>(whole) == value;
}

/// For the entries that take any number as an index. One that is not whole is noted as a fault.
template <class Index, class Noted>
KOKKOS_FORCEINLINE_FUNCTION bool to_index(const Index& given, const Noted& cells,
                                          std::uint64_t& index) {
  using Number = NumberOf<Index>;
  if constexpr (std::is_floating_point_v<Number>) {
    std::int64_t whole = 0;
    const bool is_whole = Impl::to_whole(static_cast<Number>(given), whole);
    if (!is_whole)
      cells.faults().note(Fault::index_not_whole, 0,
                          static_cast<double>(static_cast<Number>(given)));
    index = static_cast<std::uint64_t>(whole);
    return is_whole;
  } else if constexpr (std::is_void_v<Number>) {
    const std::int64_t converted = given;
    index = static_cast<std::uint64_t>(converted);
    return true;
  } else {
    index = Impl::as_index(given);
    return true;
  }
}

}  // namespace ReduceX::Impl
