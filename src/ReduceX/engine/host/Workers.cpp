#include <Kokkos_Core.hpp>
#include <ReduceX/engine/host/Workers.hpp>

namespace ReduceX::Impl::Host {

namespace {

struct RunChunk {
  ChunkFunction function;
  const void* job;
  void operator()(int chunk, int& /*unused*/) const { function(job, chunk); }
};

// Kokkos's reduction only lends its threads, its locking of the instance and its Tools events.
// On these spaces it has ended when it returns, so a View result saves a needless fence.
template <class Schedule, class Space>
void run(const std::string& label, const Space& space, int chunks, RunChunk functor) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Schedule>, Kokkos::IndexType<int>>;
  int unused = 0;
  Kokkos::parallel_reduce(label, Policy(space, 0, chunks, Kokkos::ChunkSize(1)), functor,
                          Kokkos::View<int, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(&unused));
}

}  // namespace

template <class Space>
void run_chunks(const std::string& label, const Space& space, int chunks, bool dynamic,
                ChunkFunction function, const void* job) {
  if (dynamic) {
    run<Kokkos::Dynamic>(label, space, chunks, {function, job});
  } else {
    run<Kokkos::Static>(label, space, chunks, {function, job});
  }
}

#define REDUCEX_IMPL_INSTANTIATE(Space)                                                        \
  template void run_chunks(const std::string&, const Kokkos::Space&, int, bool, ChunkFunction, \
                           const void*)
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
