#pragma once

// One host thread's part of a scan, a batch at a time.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/backend/host/Walk.hpp>
#include <algorithm>

namespace ReduceX::Impl::Scan {

/// Adds a batch to `sum`, and stores the rounded sum through each term. Both arrays need room up to
/// a multiple of `batch_granule`. Compiled in the library.
template <class T>
void scan_batch(Exact<T>& sum, T* terms, std::size_t count, T* prefixes,
                Host::InstructionSet set = Host::best_instruction_set());

/// Calls `use(terms, count, point)` for each batch of a stretch of a range, which begins at
/// `point`.
template <class T, class Domain, class F, class Use>
REDUCEX_IMPL_INLINED inline void for_each_batch(const Domain domain, const F& functor,
                                                std::uint64_t first, std::uint64_t end,
                                                const Use& use) {
  alignas(64) T terms[Host::max_batch];
  for (auto point = domain.point(first); first < end; first += Host::max_batch) {
    const auto count =
        static_cast<std::size_t>(std::min<std::uint64_t>(end - first, Host::max_batch));
    const auto start = point;
    Host::walk(domain, point, count, [&](std::size_t k, auto indices) REDUCEX_IMPL_INLINED {
      terms[k] = Scan::call(functor, indices, T{}, false);
    });
    use(terms, count, start);
  }
}

/// The sum of a stretch's terms.
template <class T, class Domain, class F>
Exact<T> sum_stretch(const Domain& domain, const F& functor, std::uint64_t first,
                     std::uint64_t end) {
  Host::BatchSum<T> sum;
  Scan::for_each_batch<T>(
      domain, functor, first, end,
      [&](T* terms, std::size_t count, auto /*point*/) { sum.add(terms, count); });
  return sum.total();
}

/// Makes the final calls of a stretch, which `sum` comes before, and adds its terms to that.
template <class T, class Domain, class F>
void scan_stretch(const Domain domain, const F& functor, std::uint64_t first, std::uint64_t end,
                  bool inclusive, Exact<T>& sum) {
  constexpr std::size_t line = 64 / sizeof(T);
  alignas(64) T room[line + Host::max_batch];
  T* const through = room + line;
  const T* const given = inclusive ? through : through - 1;
  through[-1] = Impl::round_sum(sum);
  Scan::for_each_batch<T>(
      domain, functor, first, end, [&](T* terms, std::size_t count, auto point) {
        Scan::scan_batch<T>(sum, terms, count, through);
        Host::walk(domain, point, count, [&](std::size_t k, auto indices) REDUCEX_IMPL_INLINED {
          Scan::call(functor, indices, given[k], true);
        });
        through[-1] = through[count - 1];
      });
}

}  // namespace ReduceX::Impl::Scan
