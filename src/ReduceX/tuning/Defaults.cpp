// Each vendor's default hints.

#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Defaults.hpp>

namespace ReduceX::Impl {

namespace {

// The CUDA values are the best all-rounders of sweeps on an H100. Fence::block is level with
// Fence::device. Four replicas are not tuned.
VendorTraits cuda(int block_size, Finish finish, double max_blocks = 0, int waves = 1) {
  return {block_size, waves, 1, finish, Fence::block, 4, max_blocks};
}

// Nothing tells what a functor costs, so no thread gets a second index until every multiprocessor
// has 1,024 threads. Every block has to hand over, so few large ones are best until that no longer
// counts. Then queued ones even out the multiprocessors' unequal shares of the bandwidth. A box
// gets none of those, because a stencil's neighbouring planes would leave the cache.
VendorTraits cuda_traits(const Workload& work) {
  const bool exact = work.kind == Kind::exact, flat = work.rank == 1;
  if (work.length <= (flat ? 1U << 15 : 1U << 16) && !exact)
    return cuda(flat ? 512 : 1024, Finish::host, 0.48);
  if (exact && (work.value_bytes > sizeof(double) || !flat)) return cuda(512, Finish::last_block);
  if (work.length <= 1 << 16)
    return cuda(work.length <= 1 << 10 ? 1024 : 512, Finish::last_block, 1);
  if (work.length <= 1 << 20) return cuda(1024, Finish::last_block, 1);
  if (!flat)
    return cuda(work.length > 1 << 23 && work.length <= 1 << 25 ? 512 : 1024, Finish::last_block);
  if (!exact && work.length > 1 << 22 && work.length < 1 << 26)
    return cuda(512, Finish::last_block, 0, work.length <= 1 << 24 ? 2 : 4);
  if (work.length < 1 << 26) return cuda(1024, Finish::last_block);
  return exact ? cuda(256, Finish::last_block, 0, 6) : cuda(1024, Finish::last_block, 0, 8);
}

// Not tuned: enough blocks for about one index a thread, as in Kokkos's own parallel_for.
constexpr VendorTraits gpu_loop{256, 64, 1, Finish::last_block, Fence::block, 1};

// The blocks of a scan, or of sums along axes, take work until none is left, so none is queued.
constexpr VendorTraits gpu_resident{256, 1, 1, Finish::last_block, Fence::block, 1};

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
  if (work.kind == Kind::scan || work.along_axes) return gpu_resident;
  return backend == Backend::hip ? hip_traits(work.kind) : cuda_traits(work);
}

Hints SpaceDefaults::changes(Kind kind) const {
  name(kind);  // Throws if it is no kind.
  if (!m_has_changes) return {};
  const std::lock_guard lock(m_mutex);
  return m_changes[static_cast<int>(kind)];
}

// Whoever asks for Fence::block wants no fence, and a visible result needs one. HIP waits for its
// stream, as no AMD GPU has tried the other way.
Hints SpaceDefaults::complete(const Workload& work, const Hints& given) const {
  const VendorTraits own = VendorTraits::of(m_backend, work);
  const bool polls = m_backend == Backend::cuda && given.fence != Fence::block;
  Hints hints{Occupancy::automatic(),
              own.block_size,
              own.finish,
              own.fence,
              ResultMemory::automatic,
              polls ? Wait::visible : Wait::stream};
  hints.set(given);
  return hints;
}

void SpaceDefaults::set(std::optional<Kind> kind, const Hints& hints) {
  if (kind) name(*kind);
  if (hints.autotune) {
    Impl::refuse("ReduceX::SpaceTraits::set_defaults",
                 "Autotune is no default; put it on a labelled kernel's policy");
  }
  const std::lock_guard lock(m_mutex);
  m_has_changes = true;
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
