#include <ReduceX/backend/host/BatchSum.hpp>
#include <algorithm>

namespace ReduceX::Impl::Host {

template <class Fixed>
static void add_slices(FixedPoint<Fixed>& sum, const Slices& slices) {
  for (int k = 0; k < slices.count; ++k)
    sum.add_scaled(slices.total[k], slices.position + static_cast<unsigned>(k * Slices::stride));
}

template <class T>
void BatchSum<T>::add(T* terms, std::size_t count) {
  while (count % batch_granule != 0) terms[count++] = 0;
  Slices slices;
  const BatchOutcome outcome =
      REDUCEX_IMPL_KERNEL(m_set, sum_batch, T)(terms, count, slices, m_buckets);
  if (outcome == BatchOutcome::sliced) return add_slices(m_total, slices);
  if (outcome == BatchOutcome::bucketed) {
    m_bucketed += count;
    if (m_bucketed + max_batch > Buckets::capacity) empty_buckets();
  } else if ((m_total.specials() & 1U << not_a_number) == 0) {
    // Beside a special term, the finite ones no longer matter; beside a NaN, nothing does.
    unsigned kinds = 0;
    for (std::size_t k = 0; k < count; ++k)
      kinds |= for_each_piece<FixedFormat<T>>(terms[k], Ignore{});
    m_total.add_specials(kinds);
  }
}

template <class T>
FixedPoint<FixedFormat<T>>& BatchSum<T>::total() {
  if (m_bucketed != 0) empty_buckets();
  return m_total;
}

template <class T>
void BatchSum<T>::empty_buckets() {
  constexpr unsigned buckets_a_sign = (FloatFormat<T>::special_exponent + 1) / digit_bits;
  // Buckets lie on the digits' borders, so they are gathered as digits, with no carries.
  std::int64_t digits[FixedFormat<T>::digits] = {};
  for (unsigned bucket = 0; bucket < 2 * buckets_a_sign; ++bucket) {
    auto& [wrapped, high] = m_buckets.pair[bucket];
    const Digits lower(wrapped - (high << Buckets::split), 0);
    const Digits upper(high, Buckets::split);
    const std::int64_t sign = bucket < buckets_a_sign ? 1 : -1;
    std::int64_t* const digit = digits + bucket % buckets_a_sign;
    static_assert(Buckets::split / digit_bits == 1 &&
                  buckets_a_sign + 3 <= FixedFormat<T>::first_special);
    digit[0] += sign * lower.low;
    digit[1] += sign * (std::int64_t{lower.middle} + upper.low);
    digit[2] += sign * upper.middle;
    digit[3] += sign * upper.high;
    wrapped = high = 0;
  }
  m_total.add_digits(digits);
  m_bucketed = 0;
}

template class BatchSum<float>;
template class BatchSum<double>;

template <class T>
void ProductBatchSum<T>::add(const T* a, const T* b, std::size_t count) {
  const std::size_t whole = count / batch_granule * batch_granule;
  for (std::size_t first = 0; first < whole; first += max_batch)
    add_batch(a + first, b + first, std::min(whole - first, max_batch));
  if (whole == count) return;
  T padded[2][batch_granule] = {};
  std::copy(a + whole, a + count, padded[0]);
  std::copy(b + whole, b + count, padded[1]);
  add_batch(padded[0], padded[1], batch_granule);
}

template <class T>
void ProductBatchSum<T>::add_batch(const T* a, const T* b, std::size_t count) {
  Slices slices;
  alignas(64) double pieces[2 * max_batch];
  const BatchOutcome outcome =
      REDUCEX_IMPL_KERNEL(m_set, sum_products, T)(a, b, count, slices, pieces);
  if (outcome == BatchOutcome::sliced) return add_slices(m_total, slices);
  if (outcome == BatchOutcome::split) {
    m_pieces.add(pieces, count);
    if (std::is_same_v<T, double>) m_pieces.add(pieces + count, count);
  } else {
    for (std::size_t i = 0; i < count; ++i)
      m_total.add_term(bit_cast<typename FixedFormat<T, 2>::Term>(Factors<T>{a[i], b[i]}));
  }
}

template <class T>
FixedPoint<FixedFormat<T, 2>>& ProductBatchSum<T>::total() {
  auto& pieces = m_pieces.total();
  if (pieces.low() != pieces.high()) m_total.add_converted(pieces);
  pieces.clear();
  return m_total;
}

template class ProductBatchSum<float>;
template class ProductBatchSum<double>;

}  // namespace ReduceX::Impl::Host
