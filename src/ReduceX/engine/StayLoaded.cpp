#include <dlfcn.h>
#include <ReduceX/engine/StayLoaded.hpp>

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

}  // namespace ReduceX::Impl
