#pragma once

// Reductions over TeamThreadRange, TeamVectorRange and ThreadVectorRange with exact results. Each
// thread sums its own terms. Kokkos then joins a few words at a time, never whole accumulators.

#include <ReduceX/engine/parts/MakePart.hpp>

namespace ReduceX::Impl {

template <class Range>
using NestedRangeStart = decltype(std::declval<const Range&>().start);
template <class Range>
using NestedRangeStep = decltype(Range::increment);
template <class Range>
inline constexpr bool is_nested_range = is_valid<NestedRangeStart, Range>;

/// Calls `body` for the calling thread's share of a nested range.
template <class Range, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_own_indices(const Range& range, const Body& body) {
  if constexpr (is_valid<NestedRangeStep, Range>) {
    // On the host, Kokkos may promise the compiler that iterations are independent.
    for (auto i = range.start; i < range.end; ++i) body(i);
  } else {
    Kokkos::parallel_for(range, body);
  }
}

/// Joins every thread's `own` with `reducer`. A thread that has no index contributes nothing.
template <class Range, class Reducer>
KOKKOS_FORCEINLINE_FUNCTION void join_across(const Range& range,
                                             const typename Reducer::value_type& own,
                                             const Reducer& reducer) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  Kokkos::parallel_reduce(
      range, [&](Index /*i*/, typename Reducer::value_type& value) { value = own; }, reducer);
}

/// Some words of a sum, word i in place i modulo `size`, and which words and specials the sum has.
struct WordWindow {
  static constexpr int size = 4;
  static constexpr int first_special_bit = 64 - int{special_kinds};

  std::int64_t word[size];
  std::uint64_t used;

  /// Chosen by selects: an index that the compiler cannot see would move the window to memory.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(int i) const {
    const std::int64_t even = (i & 2) != 0 ? word[2] : word[0];
    const std::int64_t odd = (i & 2) != 0 ? word[3] : word[1];
    return (i & 1) != 0 ? odd : even;
  }
};

struct WordWindowSum {
  using reducer = WordWindowSum;
  using value_type = WordWindow;
  using result_view_type =
      Kokkos::View<WordWindow, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

  WordWindow& result;

  KOKKOS_FUNCTION void init(WordWindow& window) const { window = {}; }
  // Normalized words are below 2^52, and a team has at most 2^10 threads.
  KOKKOS_FUNCTION void join(WordWindow& window, const WordWindow& other) const {
    for (int k = 0; k < WordWindow::size; ++k) window.word[k] += other.word[k];
    window.used |= other.used;
  }
  KOKKOS_FUNCTION WordWindow& reference() const { return result; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(&result); }
};

/// One thread's share of a lane. A lone term stays in registers, since a GPU writes each store to
/// an accumulator through to its second-level cache.
template <class Span>
class Share {
  using Format = typename Span::Format;

 public:
  /// How many words share a bit of a window's `used`.
  static constexpr int grain = Span::words / WordWindow::first_special_bit + 1;

  KOKKOS_FORCEINLINE_FUNCTION explicit Share(FixedPoint<Span>& sum) : m_sum(sum) {
    if constexpr (!Span::of_products) {
      const auto front = sum.front();
      if (sum.low() == sum.high() && !Format::is_special(front)) {
        if (!Format::is_zero(front)) m_lone = sum.split(front);
        return;
      }
    }
    sum.normalize();
  }

  KOKKOS_FORCEINLINE_FUNCTION int low() const { return is_lone() ? m_lone.word : m_sum.low(); }

  /// The words from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION WordWindow window(int first) const {
    const int high = ((is_lone() ? m_lone.word + 2 : m_sum.high()) + grain - 1) / grain;
    WordWindow window{{},
                      ((std::uint64_t{1} << high) - (std::uint64_t{1} << low() / grain)) |
                          std::uint64_t{m_sum.specials()} << WordWindow::first_special_bit};
    for (int k = 0; k < WordWindow::size; ++k) {
      const int i = first + ((k - first) & (WordWindow::size - 1));
      window.word[k] = !is_lone()             ? m_sum.word(i)
                       : i == m_lone.word     ? m_lone.low
                       : i == m_lone.word + 1 ? m_lone.high
                                              : 0;
    }
    return window;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool is_lone() const { return m_lone.word >= 0; }

  const FixedPoint<Span>& m_sum;
  typename FixedPoint<Span>::Split m_lone{-1, 0, 0};
};

/// Stores the sum of every thread's `own`. Most sums fit one window, and then take one join.
template <class Range, class Span, class T>
KOKKOS_FORCEINLINE_FUNCTION void merge_across(const Range& range, FixedPoint<Span>& own,
                                              const Destination<T>& destination, int component) {
  constexpr int size = WordWindow::size;
  const Share<Span> share(own);
  WordWindow all;
  Impl::join_across(range, share.window(share.low()), WordWindowSum{all});
  const auto specials = static_cast<unsigned>(all.used >> WordWindow::first_special_bit);
  const std::uint64_t used = all.used << special_kinds >> special_kinds;
  const int low = used == 0 ? 0 : (bit_width(used & (0 - used)) - 1) * Share<Span>::grain;
  const int high = used == 0 ? 0 : bit_width(used) * Share<Span>::grain;

  if (high - low <= size && high < Span::words) {
    std::int64_t words[size];
    for (int k = 0; k < size; ++k) words[k] = all.at(low + k);
    destination.template store_with<Span>(
        component, [&](FixedPoint<Span>& sum) { sum.assign(low, high, words, specials); });
    return;
  }

  FixedPoint<Span> total;
  total.add_specials(specials);
  REDUCEX_IMPL_NO_UNROLL
  for (int i = low; i < high; ++i) {
    if ((i - low) % size == 0) Impl::join_across(range, share.window(i), WordWindowSum{all});
    total.add_scaled(all.at(i), static_cast<unsigned>(i * word_bits));
  }
  destination.store(component, total);
}

/// One thread's state for one result of a nested reduction.
template <class Reducer, class Argument = void>
struct NestedState {
  using Offered = Offer<typename Reducer::value_type&>;
  typename Reducer::value_type value;

  KOKKOS_FORCEINLINE_FUNCTION void begin(const Reducer& reducer) { reducer.init(value); }
  KOKKOS_FORCEINLINE_FUNCTION auto& open() { return value; }
  KOKKOS_FORCEINLINE_FUNCTION void close() {}
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const Reducer& reducer) {
    Impl::join_across(range, value, reducer);
  }
};

template <class T, class Space, class Argument>
struct NestedState<ExactSum<T, Space>, Argument> {
  static_assert(!std::is_array_v<T>,
                "ReduceX::parallel_reduce: a nested range takes no array of run-time length; use "
                "ExactSum<Kokkos::Array<T, N>>");
  static_assert(!is_merged<ExactSum<T, Space>>,
                "ReduceX::Mpi::ExactSum: a nested range cannot merge across ranks; use "
                "ReduceX::ExactSum there");
  using Offered = ExactOffer<T>;
  static constexpr bool accumulates = is_accumulator<std::remove_reference_t<Argument>>;
  using Sum =
      std::conditional_t<accumulates, std::remove_reference_t<Argument>, Superaccumulator<T>>;
  Sum sum;
  T term;

  KOKKOS_FORCEINLINE_FUNCTION void begin(const ExactSum<T, Space>& reducer) {
    Results::of(reducer).template require<SpanOf<Sum>>();
  }
  KOKKOS_FORCEINLINE_FUNCTION auto& open() {
    if constexpr (accumulates) {
      return sum;
    } else {
      for (int c = 0; c < Layout<T>::count; ++c) Layout<T>::set(term, c, 0);
      return term;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void close() {
    if constexpr (!accumulates) sum += term;
  }
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const ExactSum<T, Space>& reducer) {
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout<T>::count; ++c) {
      Impl::merge_across(range, Lanes::of(sum, c), Results::of(reducer), c);
    }
  }
};

template <class Range, class F, std::size_t... I, class... Reducers>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<I...> /*each*/,
                                               const Reducers&... reducers) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  using Call = Signature<F, List<const Index&>, std::index_sequence<I...>,
                         typename NestedState<Reducers>::Offered...>;
  if constexpr (Call::is_valid_call) {
    Tuple<NestedState<
        Reducers, typename Call::template Argument<I, typename NestedState<Reducers>::Offered>>...>
        states;
    (Impl::get<I>(states).begin(reducers), ...);
    Impl::for_own_indices(range, [&](const Index i) {
      functor(i, Impl::get<I>(states).open()...);
      (Impl::get<I>(states).close(), ...);
    });
    (Impl::get<I>(states).end(range, reducers), ...);
  }
}

}  // namespace ReduceX::Impl
