#pragma once

// A scan on a space with no engine, in three of Kokkos's loops over chunks of the range.

#include <ReduceX/algorithm/scan/Terms.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <ReduceX/reducer/Output.hpp>
#include <algorithm>

namespace ReduceX::Impl::Scan {

template <class T, class Domain, class F>
struct Chunks {
  enum class Step { sum, carry, finish };

  Domain domain;
  F functor;
  bool inclusive;
  std::uint64_t count, length;
  ThreadSum<FixedFormat<T>>* before;  ///< One for each chunk, and the total.
  Step step = Step::sum;

  KOKKOS_FUNCTION void operator()(std::uint64_t chunk) const {
    if (step == Step::carry) {
      for (std::uint64_t k = 1; k < count; ++k) before[k + 1].add(before[k]);
      return;
    }
    ThreadSum<FixedFormat<T>> sum;
    if (step == Step::finish) sum.assign(before[chunk]);
    for (std::uint64_t i = chunk * length; i < domain.length && i < (chunk + 1) * length; ++i) {
      const auto indices = domain.arguments(domain.point(i));
      const auto term = Scan::bits_of(Scan::call(functor, indices, T{}, false));
      if (inclusive) sum.add_term(term);
      if (step == Step::finish) Scan::call(functor, indices, sum.round(), true);
      if (!inclusive) sum.add_term(term);
    }
    if (step == Step::sum) before[chunk + 1].assign(sum);
  }
};

template <class T, class Space, class Domain, class F, class Total>
void in_kokkos(const Space& space, const Domain& domain, const F& functor, bool inclusive,
               const Total& total) {
  using Job = Chunks<T, Domain, F>;

  const std::uint64_t count = std::clamp<std::uint64_t>(domain.length / 16, 1, 2048);
  const auto before =
      Unseen::zeros<Kokkos::View<ThreadSum<FixedFormat<T>>*, typename Space::memory_space>>(
          space, "ReduceX::scan", count + 1);
  Job job{domain, functor, inclusive, count, (domain.length + count - 1) / count, before.data()};
  for (const auto step : {Job::Step::sum, Job::Step::carry, Job::Step::finish}) {
    job.step = step;
    Unseen::loop(space, step == Job::Step::carry ? 1 : count, job);
  }
  const auto sum = Unseen::fetch(space, before.data() + count);
  if (total.data() == nullptr) return;
  const auto copy = [](auto* to, const auto& value) {
    Kokkos::deep_copy(Kokkos::View<Plain<decltype(value)>, typename Total::Space>(to), value);
  };
  total.is_rounded() ? copy(static_cast<T*>(total.data()), sum.round())
                     : copy(static_cast<ThreadSum<FixedFormat<T>>*>(total.data()), sum);
}

}  // namespace ReduceX::Impl::Scan
