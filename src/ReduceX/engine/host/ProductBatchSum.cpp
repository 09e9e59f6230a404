#include <ReduceX/engine/host/ProductBatchSum.hpp>

namespace ReduceX::Impl::Host {

template <class T>
ProductBatchSum<T>::ProductBatchSum(InstructionSet set)
    : m_pieces(set), m_kernels(&batch_kernels<T>(set)) {}

template <class T>
void ProductBatchSum<T>::add(Factors<T>* terms, std::size_t count) {
  while (count % batch_granule != 0) terms[count++] = {0, 0};
  Slices slices;
  alignas(64) double pieces[2 * max_batch];
  switch (m_kernels->products(reinterpret_cast<const T*>(terms), count, slices, pieces)) {
    case BatchOutcome::sliced:
      add_slices(m_total, slices);
      break;
    case BatchOutcome::split:
      m_pieces.add(pieces, count);
      if (std::is_same_v<T, double>) m_pieces.add(pieces + count, count);
      break;
    default:
      for (std::size_t i = 0; i < count; ++i)
        m_total.add_term(bit_cast<typename Span<T, 2>::Term>(terms[i]));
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
