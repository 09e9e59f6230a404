#include <ReduceX/engine/host/BatchSum.hpp>

namespace ReduceX::Impl::Host {

template <class T>
BatchSum<T>::BatchSum(InstructionSet set) : m_kernels(&batch_kernels<T>(set)) {}

template <class T>
void BatchSum<T>::add(T* terms, std::size_t count) {
  while (count % batch_granule != 0) terms[count++] = 0;
  Slices slices;
  switch (m_kernels->terms(terms, count, slices, m_bins)) {
    case BatchOutcome::sliced:
      add_slices(m_total, slices);
      break;
    case BatchOutcome::binned:
      m_binned += count;
      if (m_binned + max_batch > Bins::capacity) empty_bins();
      break;
    default:
      add_specials(terms, count);
      break;
  }
}

template <class T>
FixedPoint<Span<T>>& BatchSum<T>::total() {
  if (m_binned != 0) empty_bins();
  return m_total;
}

// Beside a special term, the finite ones no longer matter; beside a NaN, nothing does.
template <class T>
void BatchSum<T>::add_specials(const T* terms, std::size_t count) {
  using Format = FloatFormat<T>;
  for (std::size_t i = 0; i < count && (m_total.specials() & 1U << not_a_number) == 0; ++i) {
    const auto bits = bit_cast<typename Format::Bits>(terms[i]);
    if (Format::is_special(bits)) m_total.add_special(Format::special_kind(bits));
  }
}

template <class T>
void BatchSum<T>::empty_bins() {
  constexpr unsigned bins_a_sign = (FloatFormat<T>::special_exponent + 1) / digit_bits;
  // Bins lie on the digits' borders, so they are gathered as rows first, which needs no carries.
  std::int64_t rows[Span<T>::rows] = {};
  for (unsigned bin = 0; bin < 2 * bins_a_sign; ++bin) {
    auto& [wrapped, high] = m_bins.pair[bin];
    const Digits lower(wrapped - (high << Bins::split), 0);
    const Digits upper(high, Bins::split);
    const std::int64_t sign = bin < bins_a_sign ? 1 : -1;
    std::int64_t* const row = rows + bin % bins_a_sign;
    static_assert(Bins::split / digit_bits == 1 && bins_a_sign + 3 <= Span<T>::digits);
    row[0] += sign * lower.low;
    row[1] += sign * (std::int64_t{lower.middle} + upper.low);
    row[2] += sign * upper.middle;
    row[3] += sign * upper.high;
    wrapped = high = 0;
  }
  m_total.add_rows(rows);
  m_binned = 0;
}

template class BatchSum<float>;
template class BatchSum<double>;

}  // namespace ReduceX::Impl::Host
