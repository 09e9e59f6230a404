#include <ReduceX/engine/host/BatchSum.hpp>

namespace ReduceX::Impl::Host {

std::vector<const Variant*> runnable_variants() {
  std::vector<const Variant*> variants{&baseline_variant};
#ifdef REDUCEX_IMPL_X86_VARIANTS
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) variants.push_back(&avx2_variant);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    variants.push_back(&avx512_variant);
  }
#endif
  return variants;
}

const Variant& fastest_variant() {
  static const Variant& fastest = *runnable_variants().back();
  return fastest;
}

template <class T>
BatchSum<T>::BatchSum(const Variant& variant) {
  if constexpr (std::is_same_v<T, float>) {
    m_kernel = variant.sum_floats;
  } else {
    m_kernel = variant.sum_doubles;
  }
}

template <class T>
void BatchSum<T>::add(T* terms, std::size_t count) {
  while (count % batch_granule != 0) terms[count++] = 0;
  Slices slices;
  switch (m_kernel(terms, count, slices, m_bins)) {
    case BatchOutcome::sliced:
      for (int k = 0; k < slices.count; ++k) {
        m_total.add_scaled(slices.total[k],
                           slices.position + static_cast<unsigned>(k * Slices::stride));
      }
      break;
    case BatchOutcome::binned:
      m_binned += count;
      if (m_binned + max_batch > Bins::capacity) empty_bins();
      break;
    case BatchOutcome::special:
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
