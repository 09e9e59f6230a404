#pragma once

// The work of host threads on a problem's segments.

#include <ReduceX/algorithm/segmented/Problems.hpp>
#include <ReduceX/algorithm/segmented/host/Job.hpp>
#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <algorithm>
#include <numeric>

namespace ReduceX::Impl::Segmented {

template <class Problem>
std::size_t settle_array(const Problem& array, std::uint64_t first, std::size_t count,
                         std::uint64_t* left, Host::InstructionSet set) {
  const Host::DefaultArithmetic arithmetic;
  return REDUCEX_IMPL_KERNEL(set, settle_in_lanes, Problem)(array, first, count, left);
}

/// Stores the sums of `count` segments of neighbouring terms, each of which HostForm::round_list
/// can take. If they are `short_lists`, a vector first tries one in each lane.
template <class Lists>
void round_lists(const Lists& lists, std::uint64_t first, std::uint64_t count, bool short_lists,
                 Host::InstructionSet set = Host::best_instruction_set()) {
  using Fixed = typename Lists::Fixed;
  const auto round_one = [&](std::uint64_t s) {
    const auto* const list =
        reinterpret_cast<const typename Fixed::Term*>(&lists.term(lists.segments().offsets[s]));
    lists.store(
        s, HostForm::round_list<Fixed>(list, static_cast<unsigned>(lists.segments().length(s))));
  };
  std::uint64_t left[128];
  const std::uint64_t end = first + count;
  for (; short_lists && first < end; first += std::size(left)) {
    const auto some = std::min<std::size_t>(end - first, std::size(left));
    std::for_each_n(left, Segmented::settle_array(lists, first, some, left, set), round_one);
  }
  for (; first < end; ++first) round_one(first);
}

template <class Problem>
class TermWork final : public HostWork<typename Problem::Fixed> {
  using Fixed = typename Problem::Fixed;
  using T = typename Fixed::Scalar;

 public:
  explicit TermWork(const Problem& problem, Host::InstructionSet set = Host::best_instruction_set())
      : m_problem(problem), m_set(set) {}

  std::size_t settle(std::uint64_t first, std::size_t count, std::uint64_t* left) const override {
    if constexpr (Problem::can_reread) {
      return Segmented::settle_array(m_problem, first, count, left, m_set);
    } else if constexpr (Problem::accumulates) {
      std::iota(left, left + count, first);
      return count;
    } else {
      return settle_copies(first, first + count, left);
    }
  }

  void add(std::uint64_t from, std::uint64_t to, ThreadSum<Fixed>& sum) const override {
    if constexpr (!Problem::accumulates) {
      if (to - from > Host::batch_granule) return sum.add(sum_batches(from, to));
    }
    Segmented::add_each(m_problem, from, to, sum);
  }

  void store(std::uint64_t segment, T sum) const override {
    const Host::DefaultArithmetic arithmetic;  // A sparse row's sum is scaled.
    m_problem.store(segment, sum);
  }

 private:
  FixedPoint<Fixed> sum_batches(std::uint64_t from, std::uint64_t to) const {
    Host::BatchSumOf<Fixed> batches(m_set);
    for (Host::Batches<Fixed> terms; from < to; from += Host::max_batch) {
      const auto count = std::min<std::size_t>(to - from, Host::max_batch);
      for (std::size_t k = 0; k < count; ++k) terms.put(k, m_problem.term(from + k));
      terms.add_to(batches, 0, count);
    }
    return batches.total();
  }

  /// A functor's terms cannot be read again, so those of short segments are first copied.
  std::size_t settle_copies(std::uint64_t first, std::uint64_t end, std::uint64_t* left) const {
    constexpr std::size_t room = 8 * longest_in_lane;
    T terms[room + 8];
    const Segments segments = m_problem.segments();
    std::size_t left_count = 0;
    while (first < end) {
      const std::uint64_t from = segments.offsets[first];
      std::uint64_t past = first;
      while (past < end && segments.length(past) <= longest_in_lane &&
             segments.offsets[past + 1] - from <= room)
        ++past;
      if (past == first) {
        left[left_count++] = first++;
        continue;
      }
      for (std::uint64_t i = from, to = segments.offsets[past]; i < to; ++i)
        terms[i - from] = m_problem.term(i);
      ArrayProblem<T> array{m_problem, terms, 1};
      array.where.first = from;
      Segmented::round_lists(array, first, past - first, /*short_lists=*/true, m_set);
      first = past;
    }
    return left_count;
  }

  const Problem& m_problem;
  Host::InstructionSet m_set;
};

}  // namespace ReduceX::Impl::Segmented
