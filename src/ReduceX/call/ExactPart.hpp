#pragma once

#include <ReduceX/reducer/Output.hpp>

namespace ReduceX::Impl {

/// One exact result of a reduction, each component of which is summed on its own. The functor takes
/// a `Sum&`, which is a value or an accumulator; or, if `Sum` is a pointer, an array of `count`.
/// See Reduction for what a part provides.
template <class Sum, class OutputType>
struct ExactPart {
  static constexpr bool accumulates = is_accumulator<Sum>;
  static constexpr bool is_counted = std::is_pointer_v<Sum>;
  static constexpr int capacity =
      is_counted ? max_components : component_count<std::remove_pointer_t<Sum>>;
  using Space = typename OutputType::Space;
  using Fixed = FixedOf<std::remove_pointer_t<Sum>>;

  struct Scalars {
    typename Fixed::Value scalar[capacity];
  };
  struct Total {
    ThreadSum<Fixed> sum[capacity];
  };
  using Value = Nothing;
  using Kept = std::conditional_t<accumulates, Sum, Nothing>;
  using Term = std::conditional_t<accumulates || is_counted, Scalars, Sum>;
  using Argument = std::conditional_t<is_counted, Sum, Sum&>;

  static constexpr std::size_t max_digits = std::size_t{capacity} * Fixed::digits;
  static constexpr std::size_t max_term_bytes = sizeof(Scalars);
  static constexpr std::size_t element_bytes =
      is_counted ? sizeof(typename Fixed::Value) : sizeof(Scalars);
  static constexpr bool exact = true, has_atomic = true, joins_anywhere = true;
  static constexpr bool is_array = false, has_final = false, is_extreme = false,
                        order_matters = false;
  static constexpr bool merges = OutputType::merges;

  OutputType output;
  int count = capacity;
  /// Where this part begins among the components of all exact parts, and among their digits.
  unsigned first_component = 0, first_digit = 0;

  const void* address() const { return output.data(); }
  REDUCEX_IMPL_FORCEINLINE int components() const { return is_counted ? count : capacity; }
  REDUCEX_IMPL_FORCEINLINE unsigned digit_of(int c) const {
    return first_digit + static_cast<unsigned>(c * Fixed::digits);
  }

  /// Calls `run(part)` with the part that an engine can serve. See `Output::with_local`.
  template <class Instance, class Run>
  void with_local(const Instance& space, const Run& run) const {
    output.template with_local<Fixed>(space, static_cast<std::size_t>(count), [&](auto local) {
      run(ExactPart<Sum, decltype(local)>{local, count});
    });
  }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE Argument open(V& /*value*/, K& kept, Term& term) const {
    if constexpr (accumulates) {
      for (int c = 0; c < capacity; ++c) Sums::of(kept, c).open_front();
      return kept;
    } else if constexpr (is_counted) {
      for (int c = 0; c < count; ++c) term.scalar[c] = 0;
      return term.scalar;
    } else {
      for (int c = 0; c < capacity; ++c) ComponentsOf<Sum>::set(term, c, 0);
      return term;
    }
  }

  template <class V, class K>
  REDUCEX_IMPL_FORCEINLINE void close(V& /*value*/, K& kept, Term& term) const {
    if constexpr (accumulates) {
      for (int c = 0; c < capacity; ++c)
        term.scalar[c] = bit_cast<typename Fixed::Value>(Sums::of(kept, c).take_front());
    }
  }

  REDUCEX_IMPL_FORCEINLINE static typename Fixed::Value scalar(const Term& term, int c) {
    if constexpr (std::is_same_v<Term, Scalars>) {
      return term.scalar[c];
    } else {
      return ComponentsOf<Sum>::get(term, c);
    }
  }
  REDUCEX_IMPL_FORCEINLINE static auto bits(const Term& term, int c) {
    return bit_cast<typename Fixed::Term>(scalar(term, c));
  }
};

}  // namespace ReduceX::Impl
