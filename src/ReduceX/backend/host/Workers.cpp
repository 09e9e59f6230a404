#include <Kokkos_Core.hpp>
#include <ReduceX/Macros.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace ReduceX::Impl::Host {

namespace {

// On these spaces a kernel has ended when it returns, so no fence follows.
template <class Schedule, class Space>
void run(const Space& space, std::uint64_t chunks, const ChunkWork& work) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Schedule>, Kokkos::IndexType<int>>;
  Unseen::loop(Policy(space, 0, static_cast<int>(chunks), Kokkos::ChunkSize(1)),
               [&work](int chunk) { work(static_cast<std::uint64_t>(chunk)); });
}

template <class Space>
bool must_run_in_place(const Space& /*space*/) {
  return false;
}

#ifdef KOKKOS_ENABLE_OPENMP
// Within a parallel region, Kokkos would wait forever for an instance that the enclosing kernel has
// locked, or abort. Only a partition of its own, with a level of threads to spare, can run there.
bool must_run_in_place(const Kokkos::OpenMP& space) {
  const int level = omp_get_level();
  return level > 0 && (level > 1 || omp_get_max_active_levels() < 2 ||
                       space.concurrency() == Kokkos::OpenMP().concurrency());
}
#endif

}  // namespace

template <class Space>
void run_chunks(const Space& space, std::uint64_t chunks, const ChunkWork& work, bool dynamic) {
  if (must_run_in_place(space)) {
    for (std::uint64_t chunk = 0; chunk < chunks; ++chunk) work(chunk);
  } else {
    dynamic ? run<Kokkos::Dynamic>(space, chunks, work) : run<Kokkos::Static>(space, chunks, work);
  }
}

#define REDUCEX_IMPL_EACH(Space) REDUCEX_IMPL_INSTANTIATE(run_chunks, Space);
REDUCEX_IMPL_FOR_SERIAL(REDUCEX_IMPL_EACH)
REDUCEX_IMPL_FOR_HOST(REDUCEX_IMPL_EACH)

}  // namespace ReduceX::Impl::Host
