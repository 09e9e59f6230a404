#pragma once

// Adds up the exact sums of a nested range's threads. Kokkos joins a few words at a time, never
// whole accumulators.

#include <ReduceX/reducer/Output.hpp>

namespace ReduceX::Impl {

/// Some words of a sum, word i in place i modulo `size`, and which words and specials the sum has.
struct WordWindow {
  // A GPU's kernel has the registers of its hungriest path, even if no thread takes that.
  static constexpr int size = REDUCEX_IMPL_DEVICE_PASS ? 2 : 4;
  static constexpr int first_special_bit = 64 - int{special_kinds};

  std::int64_t word[size];
  std::uint64_t used;

  /// Chosen by selects: an index that the compiler cannot see would move the window to memory.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(int i) const {
    std::int64_t found = word[0];
    for (int k = 1; k < size; ++k) found = (i & (size - 1)) == k ? word[k] : found;
    return found;
  }
};

struct AddWindows {
  // Normalized words are below 2^52, and a team has at most 2^10 threads.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(WordWindow& window, const WordWindow& other) const {
    for (int k = 0; k < WordWindow::size; ++k) window.word[k] += other.word[k];
    window.used |= other.used;
  }
};

/// One thread's share of a sum. A lone term stays in registers, since a GPU writes each store to
/// an accumulator through to its second-level cache.
template <class Fixed>
class Share {
  using Format = typename Fixed::Format;

 public:
  /// How many words share a bit of a window's `used`.
  static constexpr int grain = Fixed::words / WordWindow::first_special_bit + 1;

  KOKKOS_FORCEINLINE_FUNCTION explicit Share(FixedPoint<Fixed>& sum) : m_sum(sum) {
    if constexpr (!Fixed::of_products) {
      const auto front = sum.front();
      if (sum.low() == sum.high() && sum.short_sum().is_empty() && !Format::is_special(front)) {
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
                       : i == m_lone.word     ? m_lone.piece[0]
                       : i == m_lone.word + 1 ? m_lone.piece[1]
                                              : 0;
    }
    return window;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool is_lone() const { return m_lone.word >= 0; }

  const FixedPoint<Fixed>& m_sum;
  typename FixedPoint<Fixed>::Split m_lone{-1, {}};
};

/// Stores the sum of every thread's `own`. A sum that fits one window takes one join.
/// `add_across(window)` replaces a window by the sum of every thread's.
REDUCEX_IMPL_ANY_VISITOR
template <class AddAcross, class Fixed, class Output>
KOKKOS_FORCEINLINE_FUNCTION void merge_across(const AddAcross& add_across, FixedPoint<Fixed>& own,
                                              const Output& output, int component) {
  constexpr int size = WordWindow::size;
  const Share<Fixed> share(own);
  WordWindow all = share.window(share.low());
  add_across(all);
  const auto specials = static_cast<unsigned>(all.used >> WordWindow::first_special_bit);
  const std::uint64_t used = all.used << special_kinds >> special_kinds;
  const int low = used == 0 ? 0 : (bit_width(used & (0 - used)) - 1) * Share<Fixed>::grain;
  const int high = used == 0 ? 0 : bit_width(used) * Share<Fixed>::grain;

  FixedPoint<Fixed> total;
  if (high - low <= size && high < Fixed::words) {
    std::int64_t words[size];
    for (int k = 0; k < size; ++k) words[k] = all.at(low + k);
    if (!output.is_rounded())
      return output.template sum<Fixed>(component).assign(low, high, words, specials);
    total.assign(low, high, words, specials);
  } else {
    total.add_specials(specials);
    REDUCEX_IMPL_NO_UNROLL
    for (int i = low; i < high; ++i) {
      if ((i - low) % size == 0) add_across(all = share.window(i));
      total.add_scaled(all.at(i), static_cast<unsigned>(i * word_bits));
    }
  }
  output.store(component, total);
}

}  // namespace ReduceX::Impl
