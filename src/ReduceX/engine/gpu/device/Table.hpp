#pragma once

#include <ReduceX/exact/Span.hpp>

namespace ReduceX::Impl::Gpu {

/// A block's exact sums in shared memory: for each row and sign, a 32-bit digit in each column.
/// A thread's column is its lane's, so with all 32 columns no two lanes meet in a bank. The signs
/// are apart because a sum that crossed zero would borrow through every digit.
/// `FixedColumns` is the number of columns if the compiler knows it, else 0.
template <class Device, unsigned FixedColumns>
class Table {
 public:
  REDUCEX_IMPL_DEVICE explicit Table(unsigned columns)
      : m_digits(reinterpret_cast<std::uint32_t*>(Device::shared())),
        m_columns(columns),
        m_own((Device::thread() & (this->columns() - 1)) * digit_bytes) {}

  /// All threads call this.
  REDUCEX_IMPL_DEVICE void clear(unsigned rows) const {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < rows * columns(); i += Device::threads()) {
      m_digits[i] = m_digits[i + rows * columns()] = 0;
    }
    Device::barrier();
  }

  /// Adds terms to the lane that begins at `first_row`, at a cost that does not depend on them.
  /// What is rare waits for one branch at the end, so that the terms' atomics overlap.
  template <class Span, int Count>
  REDUCEX_IMPL_DEVICE void add_terms(unsigned first_row,
                                     const typename Span::Format::Bits (&terms)[Count]) const {
    using Format = typename Span::Format;
    constexpr int length = Format::precision <= digit_bits ? 2 : 3;
    std::uint32_t carries = 0;
    unsigned highest = 0;
    REDUCEX_IMPL_UNROLL
    for (const auto bits : terms) {
      // A special term's digits are added too, harmlessly: its flag overrides them.
      const Digits digits(Format::mantissa(bits), Format::position(bits));
      carries += carries + add<length>(own(first_row, digits.row, Format::negative(bits)), digits);
      highest = Format::position(bits) > highest ? Format::position(bits) : highest;
    }
    if (REDUCEX_IMPL_UNLIKELY(carries != 0 || highest == Format::special_exponent)) {
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < Count; ++k) {
        const auto bits = terms[k];
        if (Format::is_special(bits)) {
          flag(first_row + Span::digits + Format::special_kind(bits));
        } else if ((carries >> (Count - 1 - k) & 1) != 0) {
          const unsigned row = Format::position(bits) / digit_bits;
          ripple(own(first_row, row + length, Format::negative(bits)));
        }
      }
    }
  }

  /// The same for products, which are five digits each; those of floats, three.
  template <class Span, int Count>
  REDUCEX_IMPL_DEVICE void add_terms(
      unsigned first_row, const Factors<typename Span::Format::Bits> (&terms)[Count]) const {
    using Format = typename Span::Format;
    using Exact = Product<typename Span::Scalar>;
    constexpr int length = 2 * Format::precision <= 64 ? 3 : 5;
    std::uint32_t carries = 0;
    unsigned highest = 0;
    REDUCEX_IMPL_UNROLL
    for (const auto bits : terms) {
      const Exact product(bits);
      const Digits digits(product.low, product.position);
      std::uint32_t* const first = own(first_row, digits.row, product.negative);
      carries += carries + (length == 3 ? add<3>(first, digits) : add_wide(first, product));
      highest = Format::position(bits.a) > highest ? Format::position(bits.a) : highest;
      highest = Format::position(bits.b) > highest ? Format::position(bits.b) : highest;
    }
    if (REDUCEX_IMPL_UNLIKELY(carries != 0 || highest == Format::special_exponent)) {
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < Count; ++k) {
        if (Exact::is_special(terms[k])) {
          flag(first_row + Span::digits + Exact::special_kind(terms[k]));
        } else if ((carries >> (Count - 1 - k) & 1) != 0) {
          const Exact product(terms[k]);
          ripple(own(first_row, product.position / digit_bits + length, product.negative));
        }
      }
    }
  }

  REDUCEX_IMPL_DEVICE void add_scaled(unsigned first_row, bool negative, std::uint64_t magnitude,
                                      unsigned position) const {
    const Digits digits(magnitude, position);
    std::uint32_t* const first = own(first_row, digits.row, negative);
    if (add<3>(first, digits) != 0) ripple(first + 3 * row_stride());
  }

  REDUCEX_IMPL_DEVICE void flag(unsigned row) const {
    Device::compare_exchange(own(row, 0, false), 0U, 1U);
  }

  /// After a barrier. Below 2^37 in magnitude.
  REDUCEX_IMPL_DEVICE std::int64_t total(unsigned row) const {
    const std::uint32_t* const positive = m_digits + row * row_stride();
    std::int64_t sum = 0;
    for (unsigned i = 0; i < columns(); ++i) {
      const unsigned column = (i + row) & (columns() - 1);  // Neighbours start in other banks.
      sum += std::int64_t{positive[column]} - positive[columns() + column];
    }
    return sum;
  }

 private:
  static constexpr unsigned digit_bytes = sizeof(std::uint32_t);

  REDUCEX_IMPL_DEVICE unsigned columns() const {
    return FixedColumns != 0 ? FixedColumns : m_columns;
  }
  REDUCEX_IMPL_DEVICE unsigned row_stride() const { return 2 * columns(); }
  // Summed in bytes and in this order, which takes half the instructions of an index.
  REDUCEX_IMPL_DEVICE std::uint32_t* own(unsigned first_row, unsigned row, bool negative) const {
    const unsigned half = columns() * digit_bytes;
    const unsigned lane = m_own + first_row * 2 * half;
    return reinterpret_cast<std::uint32_t*>(
        Device::shared() + (lane + row * 2 * half + static_cast<unsigned>(negative) * half));
  }

  /// The old value that the atomic returns tells the carry.
  REDUCEX_IMPL_DEVICE static std::uint32_t add_digit(std::uint32_t* digit, std::uint32_t value) {
    return static_cast<std::uint32_t>((std::uint64_t{Device::add(digit, value)} + value) >>
                                      digit_bits);
  }

  /// Returns the carry out of the last digit, which is rare because that digit is short.
  template <int Count>
  REDUCEX_IMPL_DEVICE std::uint32_t add(std::uint32_t* first, const Digits& digits) const {
    const std::uint32_t carry = add_digit(first, digits.low);
    if constexpr (Count == 2) {
      return add_digit(first + row_stride(), digits.middle + carry);
    } else {
      const std::uint64_t rest = (std::uint64_t{digits.high} << digit_bits | digits.middle) + carry;
      const std::uint32_t next = add_digit(first + row_stride(), static_cast<std::uint32_t>(rest));
      return add_digit(first + 2 * row_stride(),
                       static_cast<std::uint32_t>(rest >> digit_bits) + next);
    }
  }

  template <class T>
  REDUCEX_IMPL_DEVICE std::uint32_t add_wide(std::uint32_t* first,
                                             const Product<T>& product) const {
    const std::uint32_t halves[] = {0,
                                    static_cast<std::uint32_t>(product.low),
                                    static_cast<std::uint32_t>(product.low >> digit_bits),
                                    static_cast<std::uint32_t>(product.high),
                                    static_cast<std::uint32_t>(product.high >> digit_bits),
                                    0};
    std::uint32_t carry = 0;
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < 5; ++k) {
      const std::uint64_t digit =
          std::uint64_t{shift_in(halves[k + 1], halves[k], product.position)} + carry;
      const std::uint32_t old =
          Device::add(first + k * row_stride(), static_cast<std::uint32_t>(digit));
      carry = static_cast<std::uint32_t>((digit + old) >> digit_bits);
    }
    return carry;
  }

  // Ends within the lane, whose digits outnumber the bits of any sum that a block can reach.
  REDUCEX_IMPL_DEVICE void ripple(std::uint32_t* digit) const {
    REDUCEX_IMPL_NO_UNROLL
    while (add_digit(digit, 1) != 0) digit += row_stride();
  }

  std::uint32_t* m_digits;
  unsigned m_columns;
  unsigned m_own;  ///< In bytes.
};

}  // namespace ReduceX::Impl::Gpu
