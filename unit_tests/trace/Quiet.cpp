// The scenes in which the tool must find no difference.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <ReduceX/algorithm/fingerprint/Term.hpp>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "Subject.hpp"

namespace Subject {

namespace {

using Bytes = Kokkos::View<unsigned char*>;
using Memory = Bytes::memory_space;

template <class Space>
void uninitialised(int run) {
  using Own = Kokkos::View<unsigned char*, Space>;
  for (const std::size_t size : {0, 1, 100, 128, 256, 1000, 200000}) {
    // The next allocation is likely to get this memory.
    Kokkos::deep_copy(Own("ReduceX::junk", size), static_cast<unsigned char>(run));
    const Own fresh(Kokkos::view_alloc(std::string("fresh"), Kokkos::WithoutInitializing), size);
    const Own unnamed(Kokkos::view_alloc(std::string(), Kokkos::WithoutInitializing), size);
    // This has no header.
    void* const raw = Space().allocate("raw", size + 1);
    Kokkos::parallel_for("idle", 1, KOKKOS_LAMBDA(int){});
    Space().deallocate("raw", raw, size + 1);
  }
}

void stored_pointers() {
  const Kokkos::View<Pointer*> links("links", 5);
  const Bytes skipped("ReduceX::buffer", 64);
  void* const block = Kokkos::kokkos_malloc<Memory>(40);
  {
    const Bytes target("target", 1000);
    Kokkos::parallel_for(
        "link", 1, KOKKOS_LAMBDA(int) {
          links(0).to = target.data();
          links(1).to = target.data() + 1000;
          links(2).to = skipped.data() + 63;
          links(4).to = block;
        });
    // A View begins with two pointers. After them it can have padding, which can hold anything.
    const Kokkos::View<Pointer*, Kokkos::HostSpace> views("views", 6);
    std::memcpy(static_cast<void*>(views.data()), static_cast<const void*>(&target),
                2 * sizeof(void*));
    views(2).to = "in the program";
    views(3).to = stderr;
    views(4).to = __builtin_frame_address(0);
  }
  Kokkos::parallel_for("dangle", 1, KOKKOS_LAMBDA(int){});
  Kokkos::kokkos_free<Memory>(block);
}

/// Kokkos's scratch, and its inner kernels, depend on the number of threads.
void scratch() {
  Kokkos::View<double*> mesh("mesh", 30000);
  auto scatter = Kokkos::Experimental::create_scatter_view(mesh);
  Kokkos::parallel_for("scatter", 5000, KOKKOS_LAMBDA(int i) { scatter.access()(i % 7) += i; });
  Kokkos::Experimental::contribute(mesh, scatter);
  Kokkos::deep_copy(Kokkos::create_mirror(mesh), mesh);

  using Teams = Kokkos::TeamPolicy<>;
  int total = 0;
  Kokkos::parallel_reduce(
      "teams", Teams(8, 1).set_scratch_size(1, Kokkos::PerTeam(4096)),
      KOKKOS_LAMBDA(const Teams::member_type& team, int& sum) {
        *static_cast<int*>(team.team_scratch(1).get_shmem(sizeof(int))) = team.league_rank();
        ++sum;
      },
      total);
}

/// ReduceX's buffers can grow in one run alone, just after host code has written to a View.
void own_buffers(int run) {
  const Kokkos::View<int*, Kokkos::HostSpace> counts("counts", 3);
  const Kokkos::View<int*> other("other", 3);
  counts(0) = 1;
  if (run == 2) {
    const Kokkos::View<int*, Kokkos::HostSpace> pool("ReduceX::pool", 100);
    Kokkos::deep_copy(pool, 7);
  }
  Kokkos::deep_copy(other, 1);
}

/// Starts a kernel from deep in the stack, and returns its number.
__attribute__((noinline)) std::uint64_t begin_deep(const std::string& label) {
  volatile char deep[1 << 14] = {};
  std::uint64_t id = deep[0] == 0 ? 0 : 1;
  Kokkos::Profiling::beginParallelFor(label, 0, &id);
  return id;
}

/// Kernels within a host's kernel come in any order.
void nested(int run) {
  using Host = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
  Kokkos::parallel_for("outer", Host(0, 1), [=](int) {
    Kokkos::Profiling::endParallelFor(begin_deep("inner " + std::to_string(run)));
  });
}

using Blocks = std::vector<std::shared_ptr<void>>;

/// A View's own allocation would be rounded up to whole words.
template <class Space>
auto allocate(std::size_t size, Blocks& blocks) {
  blocks.emplace_back(Kokkos::kokkos_malloc<Space>("block", size),
                      [](void* block) { Kokkos::kokkos_free<Space>(block); });
  return Kokkos::View<unsigned char*, Space>(static_cast<unsigned char*>(blocks.back().get()),
                                             size);
}

template <class Space>
void copy_random(std::size_t size, Blocks& blocks) {
  const auto mirror = allocate<Kokkos::HostSpace>(size, blocks);
  std::uint64_t sum = 0;
  for (std::size_t k = 0; 8 * k < size; ++k) {
    const std::size_t bytes = std::min<std::size_t>(8, size - 8 * k);
    const std::uint64_t word = ReduceX::fingerprint_term(k, size) >> (64 - 8 * bytes);
    std::memcpy(&mirror(8 * k), &word, bytes);
    sum += ReduceX::fingerprint_term(k, word);
  }
  Kokkos::deep_copy(allocate<Space>(size, blocks), mirror);
  std::printf("\"bytes\":%zu,\"fingerprint\":\"%016" PRIx64 "\"\n", size, sum);
}

}  // namespace

void quiet(int run) {
  // This moves all addresses, even where the system does not.
  const Bytes shift("ReduceX::shift", 5000 * static_cast<std::size_t>(run));
  uninitialised<Memory>(run);
  uninitialised<Kokkos::HostSpace>(run);
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  uninitialised<Kokkos::SharedSpace>(run);
  uninitialised<Kokkos::SharedHostPinnedSpace>(run);
#endif
  stored_pointers();
  scratch();
  own_buffers(run);
  nested(run);
}

void sizes(int /*run*/) {
  Blocks blocks;
  for (std::size_t size = 1; size < 3000000; size += size < 140 ? 1 : 6 * size + 3)
    copy_random<Memory>(size, blocks);
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  copy_random<Kokkos::SharedSpace>(9, blocks);
  copy_random<Kokkos::SharedHostPinnedSpace>(9, blocks);
#endif
  // This reads them all at once, and must find that none has changed.
  Kokkos::parallel_for("nothing", 1, KOKKOS_LAMBDA(int){});
}

void fail_in_kokkos() {
  const auto host = Kokkos::Profiling::make_space_handle("Host");
  Kokkos::Profiling::beginDeepCopy(host, "to", nullptr, host, "from", nullptr, 0);
  begin_deep("throws");
}

}  // namespace Subject
