#pragma once

#include <ReduceX/tuning/VendorTraits.hpp>
#include <mutex>

namespace ReduceX::Impl {

/// One execution space's defaults: its vendor's, under whatever the user has set. Thread-safe.
class SpaceDefaults {
 public:
  explicit SpaceDefaults(Backend backend) : m_backend(backend) {}

  Backend backend() const { return m_backend; }
  /// Has every hint.
  Hints get(const Workload& work) const;
  /// With no kind, for every kind of reduction.
  void set(std::optional<Kind> kind, const Hints& hints);
  void reset();

 private:
  Backend m_backend;
  mutable std::mutex m_mutex;
  Hints m_changes[kind_count];
};

}  // namespace ReduceX::Impl
