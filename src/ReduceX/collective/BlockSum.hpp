#pragma once

#include <ReduceX/number/DigitRow.hpp>

namespace ReduceX::Impl::Gpu {

inline constexpr unsigned max_banks = 32;  // Of shared memory, on both vendors.

/// A block's exact sums, at the start of its shared memory: for each digit and sign, 32 bits in
/// each bank. A thread's bank is its lane's, so with all 32 no two lanes meet. The signs are apart
/// because a sum that crossed zero would borrow through every digit. `KnownBanks` may be 0.
template <class Device, unsigned KnownBanks>
class BlockSum {
 public:
  REDUCEX_IMPL_DEVICE explicit BlockSum(unsigned banks = KnownBanks)
      : m_banks(banks), m_own((Device::thread() & (this->banks() - 1)) * digit_bytes) {}

  /// All threads call this.
  REDUCEX_IMPL_DEVICE void clear(unsigned digits) const {
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = Device::thread(); i < digits * banks(); i += Device::threads())
      table()[i] = table()[i + digits * banks()] = 0;
    Device::barrier();
  }

  /// One sum, with the members of a DigitRow.
  template <class Fixed>
  struct Row {
    BlockSum all;
    unsigned first;

    /// Adds terms, at a cost that does not depend on their sizes. What is rare waits for one branch
    /// at the end, so that the terms' atomics overlap.
    template <int Count>
    REDUCEX_IMPL_DEVICE void add_terms(const typename Fixed::Term (&terms)[Count]) const {
      using Term = Decoded<Fixed>;
      constexpr int length = Term::width <= digit_bits ? 2 : Term::width <= 64 ? 3 : 5;
      // A costly functor comes a term at a time, and often has a condition that few indices meet.
      if (Count == 1 && Term::is_zero(terms[0]) && !Term::is_special(terms[0])) return;
      std::uint32_t carries = 0;
      unsigned top = 0;
      REDUCEX_IMPL_UNROLL
      for (const auto bits : terms) {
        // A special term's digits are added too, harmlessly: its flag overrides them.
        const Term term(bits);
        carries += carries + all.template add<length>(all.own(first, term.position, term.negative),
                                                      term.low, term.high, term.position);
        top = Term::top(bits) > top ? Term::top(bits) : top;
      }
      if (REDUCEX_IMPL_UNLIKELY(carries != 0 || top == Fixed::Format::special_exponent)) {
        REDUCEX_IMPL_UNROLL
        for (int k = 0; k < Count; ++k) {
          if (Term::is_special(terms[k])) {
            add_specials(1U << Term::special_kind(terms[k]));
          } else if ((carries >> (Count - 1 - k) & 1) != 0) {
            const Term term(terms[k]);
            all.ripple(all.own(first + length, term.position, term.negative));
          }
        }
      }
    }

    REDUCEX_IMPL_DEVICE void add(Piece piece) const {
      std::uint32_t* const digit = all.own(first, piece.position, piece.negative);
      if (all.template add<3>(digit, piece.magnitude, 0, piece.position) != 0)
        all.ripple(digit + 3 * all.stride());
    }

    REDUCEX_IMPL_DEVICE void add_specials(unsigned kinds) const {
      Impl::for_each_special<Fixed>(kinds, [&](unsigned d) REDUCEX_IMPL_INLINED {
        Device::compare_exchange(all.own(first + d, 0, false), 0U, 1U);
      });
    }
  };
  template <class Fixed>
  REDUCEX_IMPL_DEVICE Row<Fixed> row(unsigned first = 0) const {
    return {*this, first};
  }

  /// After a barrier. Below 2^37 in magnitude.
  REDUCEX_IMPL_DEVICE std::int64_t total(unsigned digit) const {
    constexpr unsigned count = KnownBanks >= 4 ? 4 : 1;
    struct alignas(count * digit_bytes) Banks {
      std::uint32_t word[count];
    };
    const unsigned loads = banks() / count;
    const auto* const positive = reinterpret_cast<const Banks*>(table() + digit * stride());
    std::int64_t sum = 0;
    for (unsigned i = 0; i < loads; ++i) {
      const unsigned own = (i + digit) & (loads - 1);  // Neighbours start in other banks.
      const Banks more = positive[own], less = positive[loads + own];
      for (unsigned k = 0; k < count; ++k) sum += std::int64_t{more.word[k]} - less.word[k];
    }
    return sum;
  }

  /// Banks may also stand for sums of their own. This is the total of `count` from `first`,
  /// which neighbouring threads read from different `start`s.
  REDUCEX_IMPL_DEVICE std::int64_t total(unsigned digit, unsigned first, unsigned count,
                                         unsigned start) const {
    const std::uint32_t* const positive = table() + digit * stride() + first;
    std::int64_t sum = 0;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned i = 0, bank = start; i < count; ++i, bank = bank + 1 == count ? 0 : bank + 1)
      sum += std::int64_t{positive[bank]} - positive[banks() + bank];
    return sum;
  }

  /// Totals that are kept in place of one bank's digits, from some digit on.
  struct Totals {
    std::uint32_t* words;
    unsigned banks;

    REDUCEX_IMPL_FORCEINLINE std::int64_t operator[](unsigned d) const {
      return static_cast<std::int64_t>(std::uint64_t{words[(2 * d + 1) * banks]} << 32 |
                                       words[2 * d * banks]);
    }
    REDUCEX_IMPL_FORCEINLINE void set(unsigned d, std::int64_t total) const {
      words[2 * d * banks] = static_cast<std::uint32_t>(total),
                    words[(2 * d + 1) * banks] = static_cast<std::uint32_t>(total >> 32);
    }
  };
  REDUCEX_IMPL_DEVICE Totals totals(unsigned bank, unsigned first = 0) const {
    return {table() + first * stride() + bank, banks()};
  }

 private:
  static constexpr unsigned digit_bytes = sizeof(std::uint32_t);

  REDUCEX_IMPL_DEVICE static std::uint32_t* table() {
    return reinterpret_cast<std::uint32_t*>(Device::shared());
  }
  REDUCEX_IMPL_DEVICE unsigned banks() const { return KnownBanks != 0 ? KnownBanks : m_banks; }
  REDUCEX_IMPL_DEVICE unsigned stride() const { return 2 * banks(); }

  // Summed in bytes and in this order, which takes half the instructions of an index.
  REDUCEX_IMPL_DEVICE std::uint32_t* own(unsigned first, unsigned position, bool negative) const {
    const unsigned half = banks() * digit_bytes;
    const unsigned sum = m_own + first * 2 * half;
    return reinterpret_cast<std::uint32_t*>(
        Device::shared() +
        (sum + position / digit_bits * 2 * half + static_cast<unsigned>(negative) * half));
  }

  /// The old value that the atomic returns tells the carry.
  REDUCEX_IMPL_DEVICE static std::uint32_t add_digit(std::uint32_t* digit, std::uint64_t value) {
    return static_cast<std::uint32_t>(
        (value + Device::add(digit, static_cast<std::uint32_t>(value))) >> digit_bits);
  }

  /// Returns the carry out of the last digit, which is rare because that digit is short.
  template <int Length>
  REDUCEX_IMPL_DEVICE std::uint32_t add(std::uint32_t* first, std::uint64_t low,
                                        [[maybe_unused]] std::uint64_t high,
                                        unsigned position) const {
    const Digits digits(low, position);
    std::uint32_t carry = add_digit(first, digits.low);
    if constexpr (Length == 2) {
      return add_digit(first + stride(), digits.middle + carry);
    } else if constexpr (Length == 3) {
      const std::uint64_t rest = (std::uint64_t{digits.high} << digit_bits | digits.middle) + carry;
      carry = add_digit(first + stride(), static_cast<std::uint32_t>(rest));
      return add_digit(first + 2 * stride(),
                       static_cast<std::uint32_t>(rest >> digit_bits) + carry);
    } else {
      const Digits upper(high, position);
      const std::uint32_t rest[] = {
          digits.middle,
          shift_in(static_cast<std::uint32_t>(high), static_cast<std::uint32_t>(low >> digit_bits),
                   position),
          upper.middle, upper.high};
      REDUCEX_IMPL_UNROLL
      for (unsigned k = 0; k < 4; ++k)
        carry = add_digit(first + (k + 1) * stride(), std::uint64_t{rest[k]} + carry);
      return carry;
    }
  }

  // Ends within the sum, whose digits outnumber the bits of any that a block can reach.
  REDUCEX_IMPL_DEVICE void ripple(std::uint32_t* digit) const {
    REDUCEX_IMPL_NO_UNROLL
    while (add_digit(digit, 1) != 0) digit += stride();
  }

  unsigned m_banks;
  unsigned m_own;  ///< In bytes.
};

}  // namespace ReduceX::Impl::Gpu
