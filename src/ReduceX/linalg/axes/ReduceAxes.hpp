#pragma once

#include <ReduceX/algorithm/axes/Dispatch.hpp>
#include <ReduceX/algorithm/reduce/Dispatch.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <ReduceX/linalg/axes/Arguments.hpp>

namespace ReduceX {
namespace Impl::Along {

/// The indexer of a policy's box. Bit a of `Mask` says whether the functor's index a is reduced.
template <class Whole, unsigned Mask>
struct Indices {
  Whole whole;

  template <class Point, class Away>
  REDUCEX_IMPL_FORCEINLINE auto operator()(const Point& point, const Away& along) const {
    typename Whole::Point both{};
    REDUCEX_IMPL_UNROLL
    for (int d = 0, kept = 0, reduced = 0; d < Whole::rank; ++d)
      both.offset[d] =
          (Mask >> Whole::dimension(d) & 1) != 0 ? along.offset[reduced++] : point.offset[kept++];
    return whole.arguments(both);
  }
};

template <class Reducer>
struct ReduceAxes : ReduceAxes<Reducers<Reducer>> {};

template <class... Each>
struct ReduceAxes<Reducers<Each...>> {
  static_assert(sizeof...(Each) > 0 && (Kokkos::is_reducer<Each>::value && ...),
                "ReduceX::reduce_axes: name an ExactSum<T> or a reducer of Kokkos's, or several as "
                "Reducers<A, B>");
  template <class Reducer>
  using ValueOf = typename Reducer::result_view_type::value_type;

  template <class Ranks, class First, class... Rest>
  static void call(const char* function, const Ranks& ranks, const First& first,
                   const Rest&... rest) {
    require_kokkos(function);
    if constexpr (std::is_convertible_v<const First&, std::string_view>) {
      run({function, first}, ranks, std::index_sequence_for<Each...>{}, rest...);
    } else {
      run({function}, ranks, std::index_sequence_for<Each...>{}, first, rest...);
    }
  }

  template <class Ranks, std::size_t... I, class Tuned, class Reduced, class F, class... Views>
  static void run(const Caller& caller, const Ranks& ranks, std::index_sequence<I...> each,
                  const Tuned& tuned, Reduced /*axes*/, const F& functor, const Views&... results) {
    using Policy = Untuned<Tuned>;
    using Space = typename Policy::execution_space;
    constexpr int rank = PolicyTraits<Policy>::rank;
    static_assert(rank > 1, "ReduceX::reduce_axes: the policy must be an MDRangePolicy");
    static_assert(sizeof...(Views) == sizeof...(Each),
                  "ReduceX::reduce_axes: give one View of results for each reducer");
    static_assert(((unsigned{Each::result_view_type::rank} == 0) && ...),
                  "ReduceX::reduce_axes takes no array of run-time length; use "
                  "ExactSum<Kokkos::Array<T, N>>");
    using Which = Split<rank, Reduced>;
    if constexpr (rank > 1 && sizeof...(Views) == sizeof...(Each) && Which::is_valid) {
      const Policy& policy = Impl::untuned(tuned);
      const auto use = [&](const auto&... parts) {
        using All = Reduction<Plain<decltype(parts)>...>;
        const auto whole =
            PolicyTraits<Policy>::template domain<F>(policy, typename All::Arguments{});
        using Whole = Plain<decltype(whole)>;
        std::array<Axis, rank> axes{};
        for (int a = 0, kept = 0; a < rank; ++a) {
          const std::int64_t lower = policy.m_lower[a], upper = policy.m_upper[a];
          const bool is_reduced = (Which::mask >> a & 1) != 0;
          const std::uint64_t extent =
              upper > lower ? static_cast<std::uint64_t>(upper) - static_cast<std::uint64_t>(lower)
                            : 0;
          axes[static_cast<std::size_t>(Whole::dimension(a))] = {
              grow_box(1, extent, ~typename Whole::Offset{0}), 0, is_reduced,
              is_reduced ? 0 : kept++, lower};
        }
        Problem<Box<typename Whole::Offset, Which::kept>,
                Box<typename Whole::Offset, Which::reduced>, Indices<Whole, Which::mask>,
                sizeof...(Each)>
            problem{{},
                    {},
                    1,
                    {whole},
                    {Along::target_of<Space, Plain<decltype(parts)>, Which::kept,
                                      !std::is_same_v<Ranks, Alone>, ValueOf<Each>>(caller, axes,
                                                                                    results)...}};
        Along::set_boxes(problem, axes, [](const Axis& /*axis*/, int /*d*/) {});
        const ToolsScope tools(Seen::reduction, policy.space(), caller.label, typeid(F).name());
        if (!All::has_values) tools.note_exact();
        Along::reduce<typename Policy::launch_bounds>({caller, Impl::hints_of(tuned), rank},
                                                      policy.space(), problem, functor,
                                                      All(parts...), ranks);
      };
      // A reducer needs a result, which these parts never store.
      Tuple<ValueOf<Each>...> unused{};
      const Tuple<Each...> reducers{{Each(unused[At<I>{}])}...};
      Impl::with_parts<Policy>(functor, each, use, reducers[At<I>{}]...);
    }
  }
};

}  // namespace Impl::Along

/// `reduce_axes<Reducer>([label,] policy, axes, functor, results...)` reduces an MDRangePolicy
/// along some axes, into a View for each reducer that the functor's other indices address. It calls
/// the functor as `parallel_reduce` does. On a GPU that can reach the results, it does not block.
/// Throws std::invalid_argument if a result is too short, or a kept axis has a negative bound.
template <class Reducer, class... Arguments>
void reduce_axes(const Arguments&... arguments) {
  Impl::Along::ReduceAxes<Reducer>::call("ReduceX::reduce_axes", Impl::Alone{}, arguments...);
}

}  // namespace ReduceX
