// Each vendor's default hints.

#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Defaults.hpp>

namespace ReduceX::Impl {

namespace {

// The CUDA values are the best all-rounders of sweeps on an H100; docs/performance.md compares them
// with each case's best. Fence::block is level with Fence::device. Four replicas are not tuned.
VendorTraits cuda(int block_size, Finish finish, double max_blocks = 0, int waves = 1) {
  return {block_size, waves, 1, finish, Fence::block, 4, max_blocks};
}

// Every block clears and sums a table, so few large ones are best until that no longer counts.
// Then many small ones, queued, even out the multiprocessors' unequal shares of the bandwidth.
VendorTraits cuda_exact(const Workload& work) {
  if (work.value_bytes > sizeof(double) || work.rank > 1) return cuda(512, Finish::last_block);
  if (work.length > 1 << 19 && work.length <= 1 << 21) return cuda(512, Finish::last_block, 1);
  if (work.length <= 1 << 23) return cuda(1024, Finish::last_block);
  return cuda(256, Finish::last_block, 0, work.length < 1 << 27 ? 1 : 12);
}

// The host joins up to about a hundred partials sooner than a last block does. Fewer blocks than
// these save a cheap functor half a microsecond more, and would slow a costly one severalfold.
// A box gets no queued blocks, because a stencil's neighbouring planes would leave the cache.
VendorTraits cuda_ordinary(const Workload& work) {
  const bool flat = work.rank == 1;
  if (work.length <= 1 << 13) return cuda(256, Finish::host);
  if (work.length <= (flat ? 1 << 19 : 1 << 17)) return cuda(flat ? 512 : 1024, Finish::host, 0.48);
  if (work.length > 1 << 19 && work.length <= 1 << 21) {
    return cuda(512, work.value_bytes > 16 ? Finish::last_block : Finish::host, 1);
  }
  if (work.length <= 1 << 23) return cuda(1024, Finish::host, 1);
  if (!flat && work.length > 1 << 27 && work.value_bytes <= sizeof(float))
    return cuda(512, Finish::last_block, 3);
  if (!flat)
    return cuda(work.length <= 1 << 25 && work.value_bytes > sizeof(float) ? 512 : 1024,
                Finish::last_block);
  return cuda(1024, Finish::last_block, 0, work.length < 1 << 27 ? 1 : 8);
}

// A costly functor needs every multiprocessor and all its threads, and hides what a block costs.
// Queued blocks give each thread one index for as long as they can, which evens out their times.
VendorTraits cuda_costly() { return cuda(256, Finish::last_block, 0, 12); }

// Not tuned: enough blocks for about one index a thread, as in Kokkos's own parallel_for.
constexpr VendorTraits gpu_loop{256, 64, 1, Finish::last_block, Fence::block, 1};

// A scan's blocks take tiles until none is left, so it has as many as fit, and queues none.
constexpr VendorTraits gpu_scan{256, 1, 1, Finish::last_block, Fence::block, 1};

// Not measured: no AMD GPU has run this code. Half occupancy, no device fence and 32 replicas are
// RAJA 2025.09's defaults for HIP reductions. 256 threads are four wavefronts, one for each SIMD of
// a compute unit; an exact sum's table is shared by twice as many, to leave room in the 64 KB LDS.
VendorTraits hip_traits(Kind kind) {
  return {kind == Kind::exact ? 512 : 256, 1, 2, Finish::last_block, Fence::block, 32};
}

}  // namespace

VendorTraits VendorTraits::of(Backend backend, const Workload& work) {
  if (backend != Backend::cuda && backend != Backend::hip)
    return {1, 1, 1, Finish::host, Fence::block, 1};
  if (work.kind == Kind::loop) return gpu_loop;
  if (work.kind == Kind::scan) return gpu_scan;
  if (backend == Backend::hip) return hip_traits(work.kind);
  if (work.is_costly) return cuda_costly();
  return work.kind == Kind::exact ? cuda_exact(work) : cuda_ordinary(work);
}

Hints VendorTraits::hints() const {
  return {Occupancy::automatic(), block_size, finish, fence, ResultMemory::automatic, Wait::stream};
}

Hints SpaceDefaults::get(const Workload& work) const {
  name(work.kind);  // Throws if it is no kind.
  Hints hints = VendorTraits::of(m_backend, work).hints();
  const std::lock_guard lock(m_mutex);
  hints.set(m_changes[static_cast<int>(work.kind)]);
  return hints;
}

void SpaceDefaults::set(std::optional<Kind> kind, const Hints& hints) {
  if (kind) name(*kind);
  if (hints.autotune) {
    Impl::refuse("ReduceX::SpaceTraits::set_defaults",
                 "Autotune is no default; put it on a labelled "
                 "reduction's policy");
  }
  const std::lock_guard lock(m_mutex);
  for (int k = 0; k < kind_count; ++k) {
    const auto each = static_cast<Kind>(k);
    if (kind ? each == *kind : is_reduction(each)) m_changes[k].set(hints);
  }
}

void SpaceDefaults::reset() {
  const std::lock_guard lock(m_mutex);
  for (Hints& changes : m_changes) changes = {};
}

}  // namespace ReduceX::Impl
