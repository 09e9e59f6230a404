#include <ReduceX_Mpi.hpp>

#include "Ranks.hpp"
#include "support/Errors.hpp"

namespace Testing {
Traffic traffic;
int allocations_until_failure = 0;
}  // namespace Testing

#ifndef __CUDA_ARCH__  // nvcc would replace the device's too.
// Not inlined, or GCC would see memory from `new` go to `free`.
__attribute__((noinline)) void* operator new(std::size_t bytes) {
  int& left = Testing::allocations_until_failure;
  const bool counts = bytes >= 2000 && left > 0;
  if (counts) --left;
  void* const memory = counts && left == 0 ? nullptr : std::malloc(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
__attribute__((noinline)) void operator delete(void* memory) noexcept { std::free(memory); }
__attribute__((noinline)) void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
#endif

// MPI's profiling interface shows the tests what the library sends.
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype datatype, MPI_Op operation,
                  MPI_Comm comm) {
  int size = 0;
  MPI_Type_size(datatype, &size);
  ++Testing::traffic.collectives;
  Testing::traffic.bytes += count * size;
  return PMPI_Allreduce(from, to, count, datatype, operation, comm);
}

int main(int argc, char** argv) {
  ReduceX::Superaccumulator<float> sum;
  const auto is_refused = [&] {
    return Testing::refuses<std::logic_error>([&] { ReduceX::Mpi::allreduce(sum, MPI_COMM_WORLD); },
                                              {"ReduceX::Mpi::allreduce", "MPI_Init"});
  };
  if (!is_refused()) return 1;
  MPI_Init(&argc, &argv);
  // This callback runs within MPI_Finalize, after the library's own.
  static double in_finalize = 0;
  const auto reduce = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*extra*/) {
    ReduceX::Superaccumulator<double> last;
    ReduceX::Mpi::allreduce(last += 1, MPI_COMM_WORLD);
    in_finalize = last.round();
    return int{MPI_SUCCESS};
  };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, reduce, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  const int ranks = Testing::ranks();
  testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  const int status = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return is_refused() && in_finalize == ranks ? status : 1;
}
