#pragma once

// A scan on a space with no engine, in three of Kokkos's loops over chunks of the range.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <ReduceX/reducer/Output.hpp>
#include <algorithm>

namespace ReduceX::Impl::Scan {

template <class T, class Domain, class F>
struct Chunks {
  enum Step { sum, carry, finish } step;
  Domain domain;
  F functor;
  bool inclusive;
  std::uint64_t count, length;
  ThreadSum<FixedFormat<T>>* before;  ///< One for each chunk, and the total.

  KOKKOS_FUNCTION void operator()(std::uint64_t chunk) const {
    if (step == carry) {
      for (std::uint64_t k = 1; k < count; ++k) before[k + 1].add(before[k]);
      return;
    }
    ThreadSum<FixedFormat<T>> own;
    if (step == finish) own.assign(before[chunk]);
    for (std::uint64_t i = chunk * length; i < domain.length && i < (chunk + 1) * length; ++i) {
      const auto indices = domain.arguments(domain.point(i));
      const auto term = Scan::bits_of(Scan::call(functor, indices, T{}, false));
      if (inclusive) own.add_term(term);
      if (step == finish) Scan::call(functor, indices, own.round(), true);
      if (!inclusive) own.add_term(term);
    }
    if (step == sum) before[chunk + 1].assign(own);
  }
};

template <class T, class Space, class Domain, class F, class Total>
void in_kokkos(const Space& space, const Domain& domain, const F& functor, bool inclusive,
               const Total& total) {
  using Sum = ThreadSum<FixedFormat<T>>;
  using Job = Chunks<T, Domain, F>;
  const std::uint64_t count = std::clamp<std::uint64_t>(domain.length / 16, 1, 2048),
                      length = (domain.length + count - 1) / count;
  const auto before = Unseen::zeros<Kokkos::View<Sum*, typename Space::memory_space>>(
      space, "ReduceX::scan", count + 1);
  for (const auto step : {Job::sum, Job::carry, Job::finish})
    Unseen::loop(space, step == Job::carry ? 1 : count,
                 Job{step, domain, functor, inclusive, count, length, before.data()});
  const auto sum = Unseen::fetch(space, before.data() + count);
  if (total.data() == nullptr) return;
  total.is_rounded() ? total.copy(space, std::vector{sum.round()})
                     : total.copy(space, std::vector<Sum>(1, sum));
}

}  // namespace ReduceX::Impl::Scan
