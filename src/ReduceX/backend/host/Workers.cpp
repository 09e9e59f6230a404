#include <Kokkos_Core.hpp>
#include <ReduceX/backend/host/Workers.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace ReduceX::Impl::Host {

namespace {

struct RunChunk {
  ChunkFunction function;
  const void* job;
  void operator()(int chunk) const { function(job, chunk); }
};

// On these spaces a kernel has ended when it returns, so no fence follows.
template <class Schedule, class Space>
void run(const Space& space, int chunks, RunChunk functor) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Schedule>, Kokkos::IndexType<int>>;
  Unseen::loop(Policy(space, 0, chunks, Kokkos::ChunkSize(1)), functor);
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
void run_chunks(const Space& space, int chunks, bool dynamic, ChunkFunction function,
                const void* job) {
  if (must_run_in_place(space)) {
    for (int chunk = 0; chunk < chunks; ++chunk) function(job, chunk);
  } else if (dynamic) {
    run<Kokkos::Dynamic>(space, chunks, {function, job});
  } else {
    run<Kokkos::Static>(space, chunks, {function, job});
  }
}

#define REDUCEX_IMPL_INSTANTIATE(Space) \
  template void run_chunks(const Kokkos::Space&, int, bool, ChunkFunction, const void*)
#ifdef KOKKOS_ENABLE_SERIAL
REDUCEX_IMPL_INSTANTIATE(Serial);
#endif
#ifdef KOKKOS_ENABLE_OPENMP
REDUCEX_IMPL_INSTANTIATE(OpenMP);
#endif
#ifdef KOKKOS_ENABLE_THREADS
REDUCEX_IMPL_INSTANTIATE(Threads);
#endif

}  // namespace ReduceX::Impl::Host
