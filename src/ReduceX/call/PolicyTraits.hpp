#pragma once

// What the engines need to know of each kind of Kokkos policy.

#include <ReduceX/call/Domain.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>
#include <ReduceX/tuning/TunedPolicy.hpp>
#include <algorithm>

namespace ReduceX::Impl {

template <class... Properties>
Kokkos::RangePolicy<Properties...> base_of(const Kokkos::RangePolicy<Properties...>&);
template <class... Properties>
Kokkos::MDRangePolicy<Properties...> base_of(const Kokkos::MDRangePolicy<Properties...>&);
template <class... Properties>
Kokkos::TeamPolicy<Properties...> base_of(const Kokkos::TeamPolicy<Properties...>&);
template <class Policy>
using Untuned = decltype(Impl::base_of(std::declval<const Policy&>()));
template <class Policy>
const Untuned<Policy>& untuned(const Policy& policy) {
  return static_cast<const Untuned<Policy>&>(policy);
}

template <class Policy>
using TagsOf = std::conditional_t<std::is_void_v<typename Policy::work_tag>, List<>,
                                  List<typename Policy::work_tag>>;

/// Throws std::invalid_argument if a count of indices is negative.
void check_count(long long count, const char* function);

template <class F, class Count>
auto policy_of_count(const Count& count, [[maybe_unused]] const char* function) {
  if constexpr (std::is_signed_v<Count>) check_count(static_cast<long long>(count), function);
  return Kokkos::RangePolicy<DefaultSpaceOf<F>>(0, static_cast<std::size_t>(count));
}

/// `length * extent`. Throws std::invalid_argument if that or `extent` is too large to count.
std::uint64_t grow_box(std::uint64_t length, std::uint64_t extent, std::uint64_t max_extent);

/// Throws std::invalid_argument unless both bounds are from `least` to `most`.
void check_bounds(std::int64_t lower, std::int64_t upper, std::int64_t least, std::uint64_t most);

template <class Policy, class Tags = TagsOf<Policy>>
struct PolicyTraits;

template <class... Properties, class... Tag>
struct PolicyTraits<Kokkos::RangePolicy<Properties...>, List<Tag...>> {
  using Policy = Kokkos::RangePolicy<Properties...>;
  using Index = typename Policy::index_type;
  /// The functor's arguments before its results.
  using Leading = List<const Tag&..., Index&>;
  static constexpr bool is_team = false;
  static constexpr int rank = 1;

  /// For a functor F that takes `Trailing` after its indices.
  template <class F, class... Trailing>
  static auto domain(const Policy& policy, List<Trailing...> /*trailing*/) {
    using Box = Domain<Index, Index, 1, true, Tag...>;
    using Offset = typename Box::Offset;
    const auto lower = static_cast<Offset>(policy.begin());
    const Offset extent =
        policy.begin() < policy.end() ? static_cast<Offset>(policy.end()) - lower : 0;
    return Box{{lower}, {extent}, grow_box(1, extent, extent)};
  }
};

/// Whether braces pass these indices to F without narrowing, and so to parameters that hold them.
template <class F, class... Tag, class... Indices, class... Trailing>
constexpr auto holds_indices(List<Tag...> /*tags*/, List<Indices...> /*indices*/,
                             List<Trailing...> /*trailing*/, int /*preferred*/)
    -> decltype(std::declval<const F&>()(Tag{}..., {std::declval<Indices>()}...,
                                         std::declval<Trailing>()...),
                true) {
  return true;
}
template <class F, class... Lists>
constexpr bool holds_indices(Lists... /*otherwise*/) {
  return false;
}

template <class... Properties, class... Tag>
struct PolicyTraits<Kokkos::MDRangePolicy<Properties...>, List<Tag...>> {
  using Policy = Kokkos::MDRangePolicy<Properties...>;
  using Index = typename Policy::index_type;
  static constexpr bool is_team = false;
  static constexpr int rank = Policy::rank;

  template <std::size_t... I>
  static auto leading(std::index_sequence<I...>)
      -> List<const Tag&..., std::enable_if_t<(I < 8), Index&>...>;
  using Leading = decltype(leading(std::make_index_sequence<rank>{}));

  /// The bounds are 64-bit and signed, and need not fit the policy's index type: a GPU's default is
  /// 32-bit and unsigned. So a functor with a parameter that can tell gets them whole.
  template <class F, class Trailing, std::size_t Argument = 0, std::size_t... I>
  static constexpr bool takes_wide_index(std::index_sequence<I...> each) {
    if constexpr (sizeof(Index) == 8 || Argument == rank) {
      return false;
    } else {
      using Probe = List<std::conditional_t<I == Argument, std::int64_t, bool>...>;
      return Impl::holds_indices<F>(List<Tag...>{}, Probe{}, Trailing{}, 0) ||
             takes_wide_index<F, Trailing, Argument + 1>(each);
    }
  }

  template <class F, class... Trailing>
  static auto domain(const Policy& policy, List<Trailing...> /*trailing*/) {
    constexpr bool wide = takes_wide_index<F, List<Trailing...>>(std::make_index_sequence<rank>{});
    using Box = Domain<Index, std::conditional_t<wide, std::int64_t, Index>, rank,
                       Policy::inner_direction == Kokkos::Iterate::Left, Tag...>;
    using Offset = typename Box::Offset;
    Box box{{}, {}, 1};
    for (int argument = 0; argument < rank; ++argument) {
      if (policy.m_upper[argument] <= policy.m_lower[argument]) return Box{};
    }
    for (int argument = 0; argument < rank; ++argument) {
      // Kokkos's own kernel would skip the indices that its type cannot hold.
      if constexpr (!SpaceTraits<typename Policy::execution_space>::has_engine) {
        check_bounds(policy.m_lower[argument], policy.m_upper[argument],
                     std::numeric_limits<Index>::min(), std::numeric_limits<Index>::max());
      }
      const auto lower = static_cast<std::uint64_t>(policy.m_lower[argument]);
      const auto extent = static_cast<std::uint64_t>(policy.m_upper[argument]) - lower;
      box.length = grow_box(box.length, extent, ~Offset{0});
      box.lower[Box::dimension(argument)] = static_cast<typename Box::Corner>(lower);
      box.extent[Box::dimension(argument)] = static_cast<Offset>(extent);
    }
    return box;
  }
};

template <class... Properties, class... Tag>
struct PolicyTraits<Kokkos::TeamPolicy<Properties...>, List<Tag...>> {
  using Policy = Kokkos::TeamPolicy<Properties...>;
  using Leading = List<const Tag&..., const typename Policy::member_type&>;
  static constexpr bool is_team = true;
  static constexpr int rank = 1;

  /// Kokkos walks a league, so only its length is used.
  template <class F, class Trailing>
  static Domain<int, int, 1, true> domain(const Policy& policy, Trailing /*trailing*/) {
    return {{}, {}, static_cast<std::uint64_t>(policy.league_size())};
  }
};

/// The hints in the code: those of `tune`, over Kokkos's own DesiredOccupancy.
template <class Policy>
Hints hints_of(const Policy& policy) {
  Hints hints;
  // Kokkos takes any number as a mere wish.
  if (const auto percent = Impl::desired_occupancy_percent(policy))
    hints.set(Occupancy::fraction(std::clamp(*percent, 1, 100), 100));
  return hints;
}
template <class Policy>
Hints hints_of(const TunedPolicy<Policy>& policy) {
  Hints hints = Impl::hints_of(static_cast<const Policy&>(policy));
  hints.set(policy.hints());
  return hints;
}

}  // namespace ReduceX::Impl
