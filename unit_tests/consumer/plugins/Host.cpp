// Loads, calls and closes each plugin that is named, and then ends Kokkos and MPI, which call what
// the plugins left with them. It does not link ReduceX itself.

#include <dlfcn.h>
#include <mpi.h>
#include <Kokkos_Core.hpp>
#include <cstdio>

namespace {

bool counts(const char* path) {
  void* const plugin = dlopen(path, RTLD_NOW);
  if (plugin == nullptr) Kokkos::abort(dlerror());  // NOLINT(concurrency-mt-unsafe)
  const auto count = reinterpret_cast<double (*)(int)>(dlsym(plugin, "count"));
  const bool right = count != nullptr && count(100) == 100;
  return dlclose(plugin) == 0 && right;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(nullptr, nullptr);
  Kokkos::initialize();
  int right = 0;
  for (int i = 1; i < argc; ++i) right += counts(argv[i]) ? 1 : 0;
  Kokkos::finalize();
  MPI_Finalize();
  std::printf("%d of %d plugins counted right.\n", right, argc - 1);
  return right == argc - 1 && right != 0 ? 0 : 1;
}
