#include <dlfcn.h>
#include <Kokkos_Core.hpp>
#include <ReduceX/Errors.hpp>
#include <ReduceX/kokkos/Lifetime.hpp>
#include <mutex>

namespace ReduceX::Impl {

bool keep_loaded(const void* address) noexcept {
  Dl_info object{};
  if (dladdr(address, &object) != 0 &&
      dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr) {
    return true;
  }
  dlerror();  // NOLINT(concurrency-mt-unsafe): so that the program does not take it for its own.
  return false;
}

void at_finalize(void (*action)()) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Kokkos::push_finalize_hook(action);
}

void require_kokkos(const char* function) {
  if (!Kokkos::is_initialized())
    refuse<std::logic_error>(function,
                             "called before Kokkos::initialize or after Kokkos::finalize");
}

void report_memory(const char* space, const char* label, void* memory, std::size_t bytes,
                   bool freed) {
  namespace Tools = Kokkos::Tools;
  if (!Tools::profileLibraryLoaded()) return;
  (freed ? Tools::deallocateData : Tools::allocateData)(Tools::make_space_handle(space), label,
                                                        memory, bytes);
}

}  // namespace ReduceX::Impl
