#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/tuning/Hints.hpp>

#define REDUCEX_IMPL_NO_GRAPH \
  "ReduceX::tune: hints do not work in a Kokkos Graph; give it the untuned policy"

namespace ReduceX {

/// A Kokkos policy that carries hints. Make one with `tune`.
template <class Policy>
class TunedPolicy : public Policy {
 public:
  TunedPolicy(const Policy& policy, Hints hints) : Policy(policy), m_hints(std::move(hints)) {}

  /// Kokkos's `require` and `prefer` change a policy's type through this.
  template <class Other>
  explicit TunedPolicy(const TunedPolicy<Other>& other)
      : Policy(static_cast<const Other&>(other)), m_hints(other.hints()) {}

  /// A graph of Kokkos 5 begins by moving a policy to its own instance through this.
  template <class Tag, class Space>
  TunedPolicy(Tag /*tag*/, const TunedPolicy& other, const Space& /*space*/) : TunedPolicy(other) {
    static_assert(std::is_void_v<Tag>, REDUCEX_IMPL_NO_GRAPH);
  }

  const Hints& hints() const { return m_hints; }

  // Kokkos's setters return Kokkos's type, which would drop the hints. Some set only a copy.
  TunedPolicy& set_chunk_size(int size) { return assign(Policy::set_chunk_size(size)); }
  template <class... Arguments>
  TunedPolicy& set_scratch_size(const Arguments&... arguments) {
    return assign(Policy::set_scratch_size(arguments...));
  }

 private:
  template <class Changed>
  TunedPolicy& assign(const Changed& changed) {
    if constexpr (std::is_same_v<Changed, Policy>) static_cast<Policy&>(*this) = changed;
    return *this;
  }

  Hints m_hints;
};

namespace Impl {
template <class Policy>
inline constexpr bool is_tuned = false;
template <class Policy>
inline constexpr bool is_tuned<TunedPolicy<Policy>> = true;
}  // namespace Impl

/// `policy` with `hints`, in any order. Of two hints of one kind, the later holds.
template <class Policy, class... Each>
auto tune(const Policy& policy, const Each&... hints) {
  static_assert(Kokkos::is_execution_policy<Policy>::value,
                "ReduceX::tune: the first argument must be a Kokkos execution policy, such as "
                "Kokkos::RangePolicy<>(0, n)");
  Hints all;
  Impl::set_hints(all, hints...);
  if constexpr (Kokkos::is_execution_policy<Policy>::value)
    return TunedPolicy<Policy>(policy, std::move(all));
}

template <class Policy, class... Each>
TunedPolicy<Policy> tune(const TunedPolicy<Policy>& policy, const Each&... hints) {
  return ReduceX::tune(static_cast<const Policy&>(policy), policy.hints(), hints...);
}

}  // namespace ReduceX
