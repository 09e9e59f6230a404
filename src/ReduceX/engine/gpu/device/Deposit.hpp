#pragma once

// Moves what a functor left into a sink: a Table, or DirectSums where there is none.

#include <ReduceX/engine/gpu/Plan.hpp>
#include <ReduceX/engine/parts/Reduction.hpp>
#include <ReduceX/exact/Superaccumulator.hpp>

namespace ReduceX::Impl::Gpu {

/// Adds each digit straight to a replica of the global sums, and waits for nothing.
template <class Device>
class DirectSums {
 public:
  REDUCEX_IMPL_DEVICE DirectSums(const Plan& plan, std::uint64_t thread)
      : m_rows(plan.sums + thread % plan.replica_count * plan.sum_stride) {}

  template <class Span, int Count>
  REDUCEX_IMPL_DEVICE void add_terms(unsigned first_row,
                                     const typename Span::Format::Bits (&terms)[Count]) const {
    using Format = typename Span::Format;
    for (const auto bits : terms) {
      if (Format::is_special(bits)) {
        flag(first_row + Span::digits + Format::special_kind(bits));
      } else if (!Format::is_zero(bits)) {
        add_scaled(first_row, Format::negative(bits), Format::mantissa(bits),
                   Format::position(bits));
      }
    }
  }

  template <class Span, int Count>
  REDUCEX_IMPL_DEVICE void add_terms(
      unsigned first_row, const Factors<typename Span::Format::Bits> (&terms)[Count]) const {
    using Exact = Product<typename Span::Scalar>;
    for (const auto bits : terms) {
      if (Exact::is_special(bits)) {
        flag(first_row + Span::digits + Exact::special_kind(bits));
      } else {
        const Exact product(bits);
        add_scaled(first_row, product.negative, product.low, product.position);
        add_scaled(first_row, product.negative, product.high, product.position + 64);
      }
    }
  }

  REDUCEX_IMPL_DEVICE void add_scaled(unsigned first_row, bool negative, std::uint64_t magnitude,
                                      unsigned position) const {
    const Digits digits(magnitude, position);
    add(first_row + digits.row, negative, digits.low);
    add(first_row + digits.row + 1, negative, digits.middle);
    add(first_row + digits.row + 2, negative, digits.high);
  }

  REDUCEX_IMPL_DEVICE void flag(unsigned row) const {
    Device::store(m_rows + row, std::uint64_t{1});
  }

 private:
  REDUCEX_IMPL_DEVICE void add(unsigned row, bool negative, std::uint64_t digit) const {
    if (digit != 0) Device::add(m_rows + row, negative ? 0 - digit : digit);
  }

  std::uint64_t* m_rows;
};

template <class Sink, class Reduction, int Count>
REDUCEX_IMPL_DEVICE void deposit_terms(const Sink& sink, const Reduction& reduction,
                                       const typename Reduction::Terms (&terms)[Count]) {
  reduction.template for_each<true>([&](auto i, const auto& part) REDUCEX_IMPL_INLINE_LAMBDA {
    using Part = Plain<decltype(part)>;
    using Term = typename Part::Span::Term;
    const auto add = [&](int c) REDUCEX_IMPL_INLINE_LAMBDA {
      Term lane[Count];
      REDUCEX_IMPL_UNROLL
      for (int k = 0; k < Count; ++k)
        lane[k] = bit_cast<Term>(part.scalar(Impl::get<decltype(i)::value>(terms[k]), c));
      sink.template add_terms<typename Part::Span>(part.row_of(c), lane);
    };
    // Unrolled, the terms stay in registers; many would not, and would only swell the code.
    if constexpr (Part::capacity <= 32) {
      REDUCEX_IMPL_UNROLL
      for (int c = 0; c < Part::capacity; ++c) add(c);
    } else {
      REDUCEX_IMPL_NO_UNROLL
      for (int c = 0; c < part.lanes(); ++c) add(c);
    }
  });
}

template <class Sink, class Span>
REDUCEX_IMPL_DEVICE void deposit_sum(const Sink& sink, unsigned first_row,
                                     const FixedPoint<Span>& sum) {
  REDUCEX_IMPL_NO_UNROLL
  for (int i = sum.low(); i < sum.high(); ++i) {
    const std::int64_t word = sum.word(i);
    sink.add_scaled(first_row, word < 0, sum.magnitude_of(word),
                    static_cast<unsigned>(i * word_bits));
  }
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned kind = 0; sum.specials() >> kind != 0 && kind < special_kinds; ++kind) {
    if ((sum.specials() >> kind & 1) != 0) sink.flag(first_row + Span::digits + kind);
  }
}

/// What the last call of the functor left in its accumulators, other than their fronts.
template <class Sink, class Reduction>
REDUCEX_IMPL_DEVICE void deposit_kept(const Sink& sink, const Reduction& reduction,
                                      const typename Reduction::Kept& kept) {
  reduction.for_each_rest(
      kept, [&](const auto& part, int c, const auto& sum)
                REDUCEX_IMPL_INLINE_LAMBDA { Gpu::deposit_sum(sink, part.row_of(c), sum); });
}

}  // namespace ReduceX::Impl::Gpu
