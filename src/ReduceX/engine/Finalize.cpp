#include <Kokkos_Core.hpp>
#include <ReduceX/engine/Finalize.hpp>
#include <mutex>
#include <stdexcept>
#include <string>

namespace ReduceX::Impl {

void at_finalize(void (*action)()) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Kokkos::push_finalize_hook(action);
}

void require_kokkos(const char* function) {
  if (!Kokkos::is_initialized()) {
    throw std::logic_error(std::string(function) +
                           ": called before Kokkos::initialize or after Kokkos::finalize");
  }
}

}  // namespace ReduceX::Impl
