#pragma once

#include <ReduceX/algorithm/bins/Bins.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>
#include <ReduceX/call/PolicyTraits.hpp>

namespace ReduceX {

namespace Impl {

/// Each team takes a contiguous part of the domain. With `Private`, it has bins of its own in its
/// scratch memory, and adds them to the common ones at the end.
template <bool Private, class Space, class Domain, class F, class BinsType>
struct BinKernel {
  using Word = std::remove_pointer_t<decltype(BinsType::impl.words)>;
  static constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  static constexpr int level = on_host ? 1 : 0;

  Domain domain;
  F functor;
  BinsType common;

  /// With room to align them.
  KOKKOS_FUNCTION std::size_t bytes() const {
    return (common.impl.count * common.impl.stride + 1) * sizeof(Word);
  }

  template <std::size_t... A, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void call(Leaves<std::index_sequence<A...>, Indices...> indices,
                                        BinsType& bins) const {
    REDUCEX_IMPL_MAY_NARROW
    functor(indices[At<A>{}]..., bins);
    REDUCEX_IMPL_END_NARROW
  }

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Space>::member_type& team) const {
    const auto thread = static_cast<std::uint64_t>(team.team_rank());
    const auto threads = static_cast<std::uint64_t>(team.team_size());
    BinsType bins = common;
    bins.impl_sharing = !Private ? Sharing::everybody : on_host ? Sharing::nobody : Sharing::team;
    if constexpr (Private) {
      const std::uint64_t words = bins.impl.count * bins.impl.stride;
      bins.impl.words = static_cast<Word*>(
          team.team_scratch(int{level}).get_shmem_aligned(words * sizeof(Word), sizeof(Word)));
      for (std::uint64_t w = thread; w < words; w += threads)
        bins.impl.words[w] = BinsType::impl_identity();
      team.team_barrier();
    }

    const std::uint64_t share =
        (domain.length - 1) / static_cast<std::uint64_t>(team.league_size()) + 1;
    const std::uint64_t first = share * static_cast<std::uint64_t>(team.league_rank());
    const std::uint64_t end = first + share < domain.length ? first + share : domain.length;
    const auto step = domain.point(threads);
    auto point = domain.point(first + thread);
    for (std::uint64_t flat = first + thread; flat < end; flat += threads) {
      call(domain.arguments(point), bins);
      domain.advance(point, step);
    }

    if constexpr (Private) {
      team.team_barrier();
      for (std::uint64_t bin = thread; bin < bins.impl.count; bin += threads)
        common.impl_add_bin(bin, bins);
      team.team_barrier();  // The scratch memory goes to the next team.
    }
  }
};

/// Runs nothing, and returns false, if private bins would not fit.
template <bool Private, class Space, class Domain, class F, class BinsType>
bool run_bin_kernel(const std::string& label, const Space& space, const Domain& domain,
                    const F& functor, const BinsType& common) {
  using Kernel = BinKernel<Private, Space, Domain, F, BinsType>;
  const Kernel kernel{domain, functor, common};
  // Every GPU gives a block 48 KB, of which Kokkos needs some. A host's second-level cache is
  // larger.
  if (Private && kernel.bytes() > (Kernel::on_host ? 1024 : 40) * 1024) return false;
  const auto bytes = static_cast<int>(kernel.bytes());
  const auto with_bins = [&](Kokkos::TeamPolicy<Space> teams) {
    return Private ? teams.set_scratch_size(Kernel::level, Kokkos::PerTeam(bytes)) : teams;
  };

  const int size =
      Kernel::on_host
          ? 1
          : std::min(512, with_bins({space, 1, 1}).team_size_max(kernel, Kokkos::ParallelForTag{}));
  // A team should have more indices than bin words to set up, and so few that its bins cannot
  // overflow.
  const auto resident = static_cast<std::uint64_t>(std::max(1, space.concurrency() / size));
  const std::uint64_t worthwhile =
      domain.length /
      std::max<std::uint64_t>(static_cast<std::uint64_t>(size), Private ? kernel.bytes() / 32 : 0);
  const auto league =
      static_cast<int>(std::max(std::min(resident, worthwhile), (domain.length >> 22) / 4 + 1));
  Kokkos::parallel_for(label, with_bins({space, league, size}), kernel);
  return true;
}

}  // namespace Impl

/// A reduction into a run-time number of bins: a histogram, a profile, a sum for each material.
/// It holds its buffers, so keep it between calls. It serves one call at a time.
template <class Reducer, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class BinnedReduction {
  static constexpr bool exact = Impl::is_exact_sum<Reducer>;
  using Memory = typename Space::memory_space;

 public:
  using value_type = typename Bins<Reducer>::value_type;

  BinnedReduction(const std::string& label, std::size_t bins) : m_label(label), m_count(bins) {
    if constexpr (exact) {
      m_common = Storage(label, Impl::Shape{1, {bins}}, subject());
    } else {
      m_common = Impl::allocate_cells<Storage>(label, 1, subject());
      m_faults = Impl::Faults<Memory>(label);
    }
  }

  /// Calls `functor(indices..., const Bins<Reducer>&)` over a RangePolicy or MDRangePolicy,
  /// overwrites the rank-1 View `results` with the bins, and waits. If a bin's number was out of
  /// range, this throws std::runtime_error and writes nothing.
  template <class Policy, class F, class View,
            std::enable_if_t<Kokkos::is_execution_policy<Policy>::value, int> = 0>
  void reduce(const Policy& policy, const F& functor, const View& results) const {
    static_assert(!Impl::is_tuned<Policy>,
                  "ReduceX::BinnedReduction: hints do not steer it; give it the untuned policy");
    static_assert(!Impl::PolicyTraits<Impl::Untuned<Policy>>::is_team,
                  "ReduceX::BinnedReduction: give a RangePolicy or an MDRangePolicy");
    static_assert(
        unsigned{View::rank} == 1 && std::is_same_v<typename View::value_type, value_type>,
        "ReduceX::BinnedReduction: the results must be a rank-1 View of the reducer's number type");
    static_assert(Kokkos::SpaceAccessibility<typename Policy::execution_space, Memory>::accessible,
                  "ReduceX::BinnedReduction: the policy's execution space cannot access its bins");
    static_assert(
        !exact || Kokkos::SpaceAccessibility<typename Policy::execution_space,
                                             typename View::memory_space>::accessible,
        "ReduceX::BinnedReduction: the policy's execution space cannot access the results");
    Impl::Shape{1, {m_count}}.require_fit(Impl::Shape::of(results), subject().where, "bin");
    const auto& space = policy.space();
    const auto domain = Impl::PolicyTraits<Impl::Untuned<Policy>>::template domain<F>(
        policy, Impl::List<const Bins<Reducer>&>{});

    Bins<Reducer> common{{}, Impl::Sharing::everybody};
    if constexpr (exact) {
      m_common.reset(space);
      common.impl = m_common.cells;
    } else {
      Kokkos::deep_copy(space, m_common, common.impl_identity());
      m_faults.clear(space);
      common.impl = {m_common.data(), m_faults.notes(), m_count, 1};
    }
    if (domain.length != 0 &&
        !Impl::run_bin_kernel<true>(m_label, space, domain, functor, common)) {
      Impl::run_bin_kernel<false>(m_label, space, domain, functor, common);
    }
    if constexpr (exact) {
      m_common.round_into(space, results, false, subject());
    } else {
      m_faults.check(space, subject());
      Kokkos::deep_copy(space, results, m_common);
      space.fence();
    }
  }

  /// The same over the indices from 0 to `count` - 1, on the bins' own execution space.
  template <class Count, class F, class View,
            std::enable_if_t<!Kokkos::is_execution_policy<Count>::value, int> = 0>
  void reduce(const Count& count, const F& functor, const View& results) const {
    static_assert(std::is_integral_v<Impl::NumberOf<Count>>,
                  "ReduceX::BinnedReduction: give a count, a RangePolicy or an MDRangePolicy");
    const auto length = static_cast<std::int64_t>(count);
    Impl::check_count(length, "ReduceX::BinnedReduction::reduce");
    using Policy =
        Kokkos::RangePolicy<typename Space::execution_space, Kokkos::IndexType<std::int64_t>>;
    reduce(Policy(0, length), functor, results);
  }

 private:
  using Storage = std::conditional_t<exact, Impl::CellStore<value_type, Memory>,
                                     Kokkos::View<value_type*, Memory>>;

  Impl::Subject subject() const {
    return {"ReduceX::BinnedReduction \"" + m_label + "\"", "bin", m_count};
  }

  std::string m_label;
  std::uint64_t m_count;
  Storage m_common;
  Impl::Faults<Memory> m_faults;  ///< The exact bins have their own.
};

}  // namespace ReduceX
