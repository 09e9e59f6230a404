#pragma once

// One host thread's part of a scan, a batch at a time.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/backend/host/Walk.hpp>
#include <algorithm>

namespace ReduceX::Impl::Scan {

/// Stores the rounded sum through each term of a batch, after `sum`. If it `carries`, it adds the
/// batch to `sum`, and otherwise spoils that. Both arrays need room for whole `batch_granule`s.
template <class T>
void scan_batch(Exact<T>& sum, T* terms, std::size_t count, T* prefixes, bool carries,
                Host::InstructionSet set = Host::best_instruction_set());

/// Calls `use(terms, count, point)` for each batch of a stretch of a range, with its first point.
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

/// Makes the final calls of a stretch, which `before` comes before. The sum through its end goes to
/// `total`, which is an Output, and may be of nothing.
template <class T, class Domain, class F, class Total>
void scan_stretch(const Domain domain, const F& functor, std::uint64_t first, std::uint64_t end,
                  bool inclusive, const Exact<T>& before, const Total& total) {
  Exact<T> sum;
  sum.assign(before);
  std::uint64_t left = end - first;
  constexpr std::size_t line = 64 / sizeof(T);
  alignas(64) T room[line + Host::max_batch];
  T* const through = room + line;
  const T* const given = inclusive ? through : through - 1;
  through[-1] = sum.round();
  Scan::for_each_batch<T>(
      domain, functor, first, end, [&](T* terms, std::size_t count, auto point) {
        left -= count;
        Scan::scan_batch<T>(sum, terms, count, through, left != 0 || !total.is_rounded());
        Host::walk(domain, point, count, [&](std::size_t k, auto indices) REDUCEX_IMPL_INLINED {
          Scan::call(functor, indices, given[k], true);
        });
        through[-1] = through[count - 1];
      });
  if (!total.is_rounded()) return total.store(0, sum);
  if (total.data() != nullptr) total.template number<FixedFormat<T>>(0) = through[-1];
}

}  // namespace ReduceX::Impl::Scan
