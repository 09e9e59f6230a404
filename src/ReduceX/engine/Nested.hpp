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

/// The word from `first` to `first + size - 1` that has place k.
KOKKOS_FORCEINLINE_FUNCTION int word_at(int k, int first) {
  return first + ((k - first) & (WordWindow::size - 1));
}

/// Adds every thread's `own` to `total`. Most sums fit one window, and then take one join.
template <class Range, class Span>
KOKKOS_FUNCTION void merge_across(const Range& range, FixedPoint<Span>& own,
                                  FixedPoint<Span>& total) {
  static_assert(Span::words < WordWindow::first_special_bit);
  own.normalize();
  const std::uint64_t used = ((std::uint64_t{1} << own.high()) - (std::uint64_t{1} << own.low())) |
                             std::uint64_t{own.specials()} << WordWindow::first_special_bit;
  // The first join guesses that each thread's own window will do for all.
  int first = own.low();
  int end = 0;
  REDUCEX_IMPL_NO_UNROLL
  for (bool guess = true; guess || first < end; guess = false) {
    WordWindow mine{{}, used};
    for (int k = 0; k < WordWindow::size; ++k) mine.word[k] = own.word(word_at(k, first));
    WordWindow all;
    Impl::join_across(range, mine, WordWindowSum{all});

    if (guess) {
      for (unsigned kind = 0; kind < special_kinds; ++kind) {
        if ((all.used >> (WordWindow::first_special_bit + kind) & 1) != 0) total.add_special(kind);
      }
      const std::uint64_t words = all.used << special_kinds >> special_kinds;
      if (words == 0) return;
      first = bit_width(words & (0 - words)) - 1;
      end = bit_width(words);
      if (end - first > WordWindow::size) continue;
    }
    total.add_words(first, end - first < WordWindow::size ? end : first + WordWindow::size,
                    all.word);
    first += WordWindow::size;
  }
}

/// One thread's state for one result of a nested reduction.
template <class Reducer, bool Accumulates>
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

template <class T, class Space, bool Accumulates>
struct NestedState<ExactSum<T, Space>, Accumulates> {
  static_assert(!std::is_array_v<T>,
                "ReduceX::parallel_reduce: a nested range takes no array of run-time length; use "
                "ExactSum<Kokkos::Array<T, N>>");
  using Offered = Offer<T&, Superaccumulator<T>&>;
  Superaccumulator<T> sum;
  T term;

  KOKKOS_FORCEINLINE_FUNCTION void begin(const ExactSum<T, Space>& /*reducer*/) {}
  KOKKOS_FORCEINLINE_FUNCTION auto& open() {
    if constexpr (Accumulates) {
      return sum;
    } else {
      for (int c = 0; c < Layout<T>::count; ++c) Layout<T>::set(term, c, 0);
      return term;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void close() {
    if constexpr (!Accumulates) sum += term;
  }
  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void end(const Range& range, const ExactSum<T, Space>& reducer) {
    REDUCEX_IMPL_NO_UNROLL
    for (int c = 0; c < Layout<T>::count; ++c) {
      FixedPoint<Span<typename Layout<T>::Scalar>> total;
      Impl::merge_across(range, Lanes::of(sum, c), total);
      Results::of(reducer).store(c, total);
    }
  }
};

template <class Range, class F, std::size_t... I, class... Reducers>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Range& range, const F& functor,
                                               std::index_sequence<I...> /*each*/,
                                               const Reducers&... reducers) {
  using Index = std::remove_const_t<NestedRangeStart<Range>>;
  using Call = Signature<F, List<const Index&>, std::index_sequence<I...>,
                         typename NestedState<Reducers, false>::Offered...>;
  if constexpr (Call::is_valid_call) {
    Tuple<NestedState<Reducers, Call::template second<I>>...> states;
    (Impl::get<I>(states).begin(reducers), ...);
    Impl::for_own_indices(range, [&](const Index i) {
      functor(i, Impl::get<I>(states).open()...);
      (Impl::get<I>(states).close(), ...);
    });
    (Impl::get<I>(states).end(range, reducers), ...);
  }
}

}  // namespace ReduceX::Impl
