#include <ReduceX/tuning/SpaceDefaults.hpp>
#include <stdexcept>

namespace ReduceX::Impl {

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
    throw std::invalid_argument(
        "ReduceX::SpaceTraits::set_defaults: Autotune is no default; put it on a labelled "
        "reduction's policy");
  }
  const std::lock_guard lock(m_mutex);
  for (int k = 0; k < kind_count; ++k) {
    const auto each = static_cast<Kind>(k);
    if (kind ? each == *kind : each != Kind::loop) m_changes[k].set(hints);
  }
}

void SpaceDefaults::reset() {
  const std::lock_guard lock(m_mutex);
  for (Hints& changes : m_changes) changes = {};
}

}  // namespace ReduceX::Impl
