#pragma once

// Adds up the exact sums of a nested range's threads. Kokkos joins a few words at a time, never
// whole accumulators.

#include <ReduceX/exact/Destination.hpp>

namespace ReduceX::Impl {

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

struct AddWindows {
  // Normalized words are below 2^52, and a team has at most 2^10 threads.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(WordWindow& window, const WordWindow& other) const {
    for (int k = 0; k < WordWindow::size; ++k) window.word[k] += other.word[k];
    window.used |= other.used;
  }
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
/// `add_across(window)` replaces a window by the sum of every thread's.
REDUCEX_IMPL_ANY_VISITOR
template <class AddAcross, class Span, class T>
KOKKOS_FORCEINLINE_FUNCTION void merge_across(const AddAcross& add_across, FixedPoint<Span>& own,
                                              const Destination<T>& destination, int component) {
  constexpr int size = WordWindow::size;
  const Share<Span> share(own);
  WordWindow all = share.window(share.low());
  add_across(all);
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
    if ((i - low) % size == 0) add_across(all = share.window(i));
    total.add_scaled(all.at(i), static_cast<unsigned>(i * word_bits));
  }
  destination.store(component, total);
}

}  // namespace ReduceX::Impl
