// The Serial execution space, which is the host's.

#include <ostream>

#include "BackEnds.hpp"

namespace Kokkos {

// The library's versions of these would use OpenMP.

int num_threads() noexcept { return 1; }
int device_id() noexcept { return 0; }
int num_devices() noexcept { return 1; }
void Impl::hostspace_fence(const Serial& space) { space.fence("hostspace_fence"); }
void Impl::hostspace_parallel_deepcopy(void* to, const void* from, ptrdiff_t bytes) {
  if (bytes > 0) std::memmove(to, from, bytes);
}
void Impl::hostspace_parallel_deepcopy_async(void* to, const void* from, ptrdiff_t bytes) {
  hostspace_parallel_deepcopy(to, from, bytes);
}
template <>
void Impl::hostspace_parallel_deepcopy_async(const Serial&, void* to, const void* from,
                                             ptrdiff_t bytes) {
  hostspace_parallel_deepcopy(to, from, bytes);
}

Impl::HostSharedPtr<SerialInternal> SerialInternal::default_instance;
std::vector<SerialInternal*> SerialInternal::all_instances;
std::mutex SerialInternal::all_instances_mutex;

SerialInternal::SerialInternal() {
  const std::lock_guard lock(all_instances_mutex);
  all_instances.push_back(this);
}
SerialInternal::~SerialInternal() {
  const std::lock_guard lock(all_instances_mutex);
  std::erase(all_instances, this);
  std::free(m_thread_team_data.scratch_buffer());
}
void SerialInternal::fence(const std::string& name) {
  // A kernel holds this mutex while it runs.
  Fences::profile_fence_event<Serial>(name, Fences::DirectFenceIDHandle{1},
                                      [&] { const std::lock_guard lock(m_instance_mutex); });
}
void SerialInternal::resize_thread_team_data(size_t pool, size_t team, size_t shared,
                                             size_t local) {
  HostThreadTeamData* data = &m_thread_team_data;
  const std::array had{data->pool_reduce_bytes(), data->team_reduce_bytes(),
                       data->team_shared_bytes(), data->thread_local_bytes()};
  std::array sizes{pool, team, shared, local};
  for (std::size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = std::max({sizes[i], had[i], size_t{512}});
  if (sizes == had) return;
  if (data->scratch_buffer()) {
    data->disband_team();
    data->disband_pool();
    std::free(data->scratch_buffer());
  }
  const size_t bytes = HostThreadTeamData::scratch_size(sizes[0], sizes[1], sizes[2], sizes[3]);
  void* memory = nullptr;
  if (posix_memalign(&memory, 64, bytes) != 0) throw_bad_alloc("Host", bytes, "Serial scratch");
  data->scratch_assign(memory, bytes, static_cast<int>(sizes[0]), static_cast<int>(sizes[1]),
                       sizes[2], sizes[3]);
  HostThreadTeamData::organize_pool(&data, 1);
  data->organize_team(1);
}

Serial::Serial() : m_space_instance(SerialInternal::default_instance) {
  Impl::check_execution_space_constructor_precondition(name());
}
Serial::Serial(NewInstance) : m_space_instance(new SerialInternal) {}
Serial::~Serial() { Impl::check_execution_space_destructor_precondition(name()); }
const char* Serial::name() { return "Serial"; }
void Serial::print_configuration(std::ostream& out, bool) const { out << "Serial: a stand-in\n"; }
void Serial::impl_initialize(const InitializationSettings&) {
  SerialInternal::default_instance = Impl::HostSharedPtr(new SerialInternal);
}
void Serial::impl_finalize() { SerialInternal::default_instance = nullptr; }

}  // namespace Kokkos
