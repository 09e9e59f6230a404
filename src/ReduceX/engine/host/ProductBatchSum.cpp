#include <ReduceX/engine/host/ProductBatchSum.hpp>
#include <algorithm>

namespace ReduceX::Impl::Host {

template <class T>
ProductBatchSum<T>::ProductBatchSum(InstructionSet set)
    : m_pieces(set), m_kernels(&batch_kernels<T>(set)) {}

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
  switch (m_kernels->products(a, b, count, slices, pieces)) {
    case BatchOutcome::sliced:
      add_slices(m_total, slices);
      break;
    case BatchOutcome::split:
      m_pieces.add(pieces, count);
      if (std::is_same_v<T, double>) m_pieces.add(pieces + count, count);
      break;
    default:
      for (std::size_t i = 0; i < count; ++i)
        m_total.add_term(bit_cast<typename Span<T, 2>::Term>(Factors<T>{a[i], b[i]}));
      break;
  }
}

template <class T>
FixedPoint<Span<T, 2>>& ProductBatchSum<T>::total() {
  auto& pieces = m_pieces.total();
  if (pieces.low() != pieces.high()) m_total.add_converted(pieces);
  pieces.clear();
  return m_total;
}

template class ProductBatchSum<float>;
template class ProductBatchSum<double>;

}  // namespace ReduceX::Impl::Host
