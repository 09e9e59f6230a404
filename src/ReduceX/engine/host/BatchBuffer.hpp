#pragma once

// Where a thread keeps an exact part's terms until it has a batch of them.

#include <ReduceX/engine/host/ProductBatchSum.hpp>
#include <ReduceX/engine/parts/Tuple.hpp>
#include <algorithm>

namespace ReduceX::Impl::Host {

/// Terms are buffered for as many indices as keeps all lanes' batches in the first-level cache.
inline constexpr std::size_t buffered_scalars = 2048;

constexpr std::size_t batch_length(int lanes) {
  const auto share = buffered_scalars / static_cast<std::size_t>(std::max(lanes, 1));
  return std::clamp(share / batch_granule * batch_granule, batch_granule, max_batch);
}

template <class Part>
class BatchBuffer {
  using Span = typename Part::Span;

 public:
  __attribute__((always_inline)) void put(const Part& part, int lane, std::size_t k,
                                          typename Span::Value term) {
    if constexpr (Span::of_products) {
      m_terms[0][first(part, lane) + k] = term.a;
      m_terms[1][first(part, lane) + k] = term.b;
    } else {
      m_terms[0][first(part, lane) + k] = term;
    }
  }

  void add_to(BatchSumOf<Span>& sum, const Part& part, int lane, std::size_t count) {
    if constexpr (Span::of_products) {
      sum.add(m_terms[0] + first(part, lane), m_terms[1] + first(part, lane), count);
    } else {
      sum.add(m_terms[0] + first(part, lane), count);
    }
  }

 private:
  __attribute__((always_inline)) static std::size_t first(const Part& part, int lane) {
    return static_cast<std::size_t>(lane) * batch_length(part.lanes());
  }

  alignas(64) typename Span::Scalar
      m_terms[Span::of_products ? 2 : 1][Part::capacity * batch_length(Part::capacity)];
};

template <class Part>
using BatchBufferOf = std::conditional_t<Part::exact, BatchBuffer<Part>, Nothing>;

}  // namespace ReduceX::Impl::Host
