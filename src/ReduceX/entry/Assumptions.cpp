// Kokkos could pass over an overload or a specialisation of this folder in silence, and then give
// wrong sums. This file has no use but to stop the library's build with such a Kokkos.

#include <Kokkos_Core.hpp>
#include <Kokkos_Graph.hpp>

namespace ReduceX::Impl {
/// Graph.hpp declares this name itself, so it is looked up before that.
using Kokkos::Impl::_add_graph_kernel_tag;  // NOLINT(misc-unused-using-decls)

struct Canary {
  double value;
};
}  // namespace ReduceX::Impl

#include <ReduceX/entry/Nested.hpp>
#include <ReduceX/entry/TeamReduce.hpp>
#include <ReduceX/tuning/SpaceTraits.hpp>

namespace ReduceX {

template <>
struct Components<Impl::Canary> : Components<double> {};

/// An ExactSum that Kokkos cannot join by itself.
template <class Space>
class ExactSum<Impl::Canary, Space> {
 public:
  using reducer = ExactSum;
  using value_type = Superaccumulator<Impl::Canary>;
  using result_view_type = Kokkos::View<value_type, Space>;

  value_type& sum;

  KOKKOS_FUNCTION value_type& reference() const { return sum; }
  KOKKOS_FUNCTION void init(value_type& /*sum*/) const {}
  KOKKOS_FUNCTION void join(value_type& /*sum*/, const value_type& /*other*/) const {
    static_assert(Impl::always_false<Space>,
                  REDUCEX_IMPL_UNKNOWN_KOKKOS("joins the values of a team"));
  }
};

namespace Impl {

template <class Space, bool = SpaceTraits<Space>::has_engine>
struct Assumptions {};

template <class Space>
struct Assumptions<Space, true> {
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
#if KOKKOS_VERSION >= 40000
    Superaccumulator<Canary> sum;
    team.team_reduce(ExactSum<Canary>{sum});
#endif
    // Kokkos's own loop would give this functor an accumulator, which it does not take.
    float exact = 0;
    int count = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, 1), [](int /*i*/, float& /*term*/, int& /*count*/) {},
        ExactSum<float>(exact), count);
  }
};

#define REDUCEX_IMPL_CHECK(Space) \
  template struct Assumptions<Space>;  // NOLINT(*-macro-parentheses)
REDUCEX_IMPL_FOR_EACH_SPACE(REDUCEX_IMPL_CHECK)

template <int Bytes, class Space>
struct TeamBuffer {
  static_assert(Bytes >= int{host_team_buffer_bytes},
                REDUCEX_IMPL_UNKNOWN_KOKKOS("sizes the buffer of a host team"));
};

// An explicit instantiation may name a private member.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_CHECK_BUFFER(Space)                                                          \
  template struct TeamBuffer<                                                                     \
      Kokkos::Impl::ParallelFor<Assumptions<Space>, Kokkos::TeamPolicy<Space>>::TEAM_REDUCE_SIZE, \
      Space>;
// NOLINTEND(bugprone-macro-parentheses)
REDUCEX_IMPL_FOR_SERIAL(REDUCEX_IMPL_CHECK_BUFFER)
#ifdef KOKKOS_ENABLE_OPENMP
REDUCEX_IMPL_CHECK_BUFFER(Kokkos::OpenMP)
#endif
#ifdef KOKKOS_ENABLE_THREADS
template struct TeamBuffer<Kokkos::Impl::ThreadsExecTeamMember::TEAM_REDUCE_SIZE, Kokkos::Threads>;
#endif

}  // namespace Impl
}  // namespace ReduceX
