#pragma once

#include <ReduceX/algorithm/bins/BinKernel.hpp>
#include <ReduceX/algorithm/bins/BinStore.hpp>
#include <ReduceX/kokkos/Tools.hpp>
#include <tuple>

namespace ReduceX {

namespace Impl {

template <class Reducer>
struct BinResults : BinResults<Reducers<Reducer>> {
  using value_type = typename Bins<Reducer>::value_type;
};

template <class... Each>
struct BinResults<Reducers<Each...>> {
  static_assert(sizeof...(Each) > 0, "ReduceX::BinnedReduction: name at least one reducer");
  using value_type = std::tuple<typename Bins<Each>::value_type...>;
  template <class Memory>
  using Stores = std::tuple<BinStore<Each, Memory>...>;

  template <class Memory>
  static Stores<Memory> allocate(const std::string& label, std::uint64_t count, Home<Memory> home) {
    return {BinStore<Each, Memory>(label, count, home)...};
  }

  template <class Policy, class F, class AllStores, std::size_t... I, class... Views>
  static void reduce(const std::string& label, const Policy& policy, const F& functor,
                     const AllStores& stores, std::index_sequence<I...> /*each*/,
                     const Views&... results) {
    static_assert(
        ((unsigned{Views::rank} == 1 &&
          std::is_same_v<typename Views::value_type, typename Bins<Each>::value_type>) &&
         ...),
        "ReduceX::BinnedReduction: the results must be a rank-1 View of the reducer's number type");
    (Shape{1, {std::get<I>(stores).count()}}.require_fit(Shape::of(results),
                                                         {binned_function, label}, "bins"),
     ...);
    const auto& space = policy.space();
    const ToolsScope tools(Seen::reduction, space, label, typeid(F).name());
    if (!((is_instance_of<Each, Kokkos::Sum> &&
           std::is_floating_point_v<typename Each::value_type>) ||
          ...))
      tools.note_exact();
    const auto domain =
        PolicyTraits<Untuned<Policy>>::template domain<F>(policy, List<const Bins<Each>&...>{});
    const Tuple<Bins<Each>...> common{{std::get<I>(stores).start(space)}...};
    if (domain.length != 0 && !Impl::run_bin_kernel<true>(space, domain, functor, common))
      Impl::run_bin_kernel<false>(space, domain, functor, common);
    (std::get<I>(stores).check(space), ...);
    (std::get<I>(stores).finish(space, results), ...);
  }
};

}  // namespace Impl

/// A reduction into a run-time number of bins: a histogram, a profile, a sum for each material.
/// `Reducer` may be `Reducers<A, B, ...>`, for several results from one pass. It holds its buffers,
/// so keep it between calls. It serves one call at a time.
template <class Reducer, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class BinnedReduction {
  using Results = Impl::BinResults<Reducer>;
  using Memory = typename Space::memory_space;
  using Stores = typename Results::template Stores<Memory>;

 public:
  using value_type = typename Results::value_type;

  BinnedReduction(const std::string& label, std::size_t bins)
      : m_label(label), m_stores(Results::template allocate<Memory>(label, bins, m_home)) {}

  /// Calls `functor(indices..., const Bins<Reducer>&...)` over a RangePolicy or MDRangePolicy,
  /// overwrites a rank-1 View for each reducer with its bins, and waits. If a bin's number was out
  /// of range, this throws std::runtime_error and writes nothing.
  template <class Policy, class F, class... Views,
            std::enable_if_t<Kokkos::is_execution_policy<Policy>::value, int> = 0>
  void reduce(const Policy& policy, const F& functor, const Views&... results) const {
    static_assert(!Impl::is_tuned<Policy>,
                  "ReduceX::BinnedReduction: hints do not steer it; give it the untuned policy");
    static_assert(!Impl::PolicyTraits<Impl::Untuned<Policy>>::is_team,
                  "ReduceX::BinnedReduction: give a RangePolicy or an MDRangePolicy");
    static_assert(Kokkos::SpaceAccessibility<typename Policy::execution_space, Memory>::accessible,
                  "ReduceX::BinnedReduction: the policy's execution space cannot access its bins");
    static_assert(sizeof...(Views) == std::tuple_size_v<Stores>,
                  "ReduceX::BinnedReduction: give one View of results for each reducer");
    if (const auto home = m_home.of_instance(policy.space()); home.device() != m_home.device()) {
      m_stores = Results::template allocate<Memory>(m_label, std::get<0>(m_stores).count(), home);
      m_home = home;
    }
    Results::reduce(m_label, policy, functor, m_stores, std::index_sequence_for<Views...>{},
                    results...);
  }

  /// The same over the indices from 0 to `count` - 1, on the bins' own execution space.
  template <class Count, class F, class... Views,
            std::enable_if_t<!Kokkos::is_execution_policy<Count>::value, int> = 0>
  void reduce(const Count& count, const F& functor, const Views&... results) const {
    static_assert(std::is_integral_v<Impl::NumberOf<Count>>,
                  "ReduceX::BinnedReduction: give a count, a RangePolicy or an MDRangePolicy");
    const auto length = static_cast<std::int64_t>(count);
    Impl::check_count(length, "ReduceX::BinnedReduction::reduce");
    using Policy =
        Kokkos::RangePolicy<typename Space::execution_space, Kokkos::IndexType<std::int64_t>>;
    reduce(Policy(0, length), functor, results...);
  }

 private:
  std::string m_label;
  // The bins hold nothing between calls, so they follow the policy to its device.
  mutable Impl::Home<Memory> m_home;
  mutable Stores m_stores;
};

}  // namespace ReduceX
