// The one place where vendors' tuning differs.

#include <ReduceX/tuning/VendorTraits.hpp>

namespace ReduceX::Impl {

namespace {

VendorTraits cuda_traits(Kind kind, std::uint64_t /*length*/) {
  if (kind == Kind::loop) return {256, 64, 1, Finish::last_block, Fence::block, 1};
  return {512, 1, 1, Finish::last_block, Fence::block, 4};
}

// Not measured: no AMD GPU has run this code. Half occupancy, no device fence and 32 replicas are
// RAJA 2025.09's defaults for HIP reductions. 256 threads are four wavefronts, one for each SIMD of
// a compute unit; an exact sum's table is shared by twice as many, to leave room in the 64 KB LDS.
VendorTraits hip_traits(Kind kind) {
  if (kind == Kind::loop) return {256, 64, 1, Finish::last_block, Fence::block, 1};
  return {kind == Kind::exact ? 512 : 256, 1, 2, Finish::last_block, Fence::block, 32};
}

}  // namespace

VendorTraits VendorTraits::of(Backend backend, Kind kind, std::uint64_t length) {
  if (backend == Backend::cuda) return cuda_traits(kind, length);
  if (backend == Backend::hip) return hip_traits(kind);
  return {1, 1, 1, Finish::host, Fence::block, 1};
}

Hints VendorTraits::hints() const {
  return {Occupancy::automatic(), block_size, finish, fence, ResultMemory::automatic, Wait::stream};
}

}  // namespace ReduceX::Impl
