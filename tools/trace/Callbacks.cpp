// The functions that Kokkos looks up in a tool. Their types are those of Kokkos Tools' C interface,
// which are the same from Kokkos 3.4 on.

#include <cstdlib>

#include "Tracer.hpp"

namespace {

using namespace ReduceX::Trace;

struct SpaceHandle {
  char name[64];
};

struct Actions {
  void (*fence)(std::uint32_t device);
  void (*reserved[31])();
};

// Never destroyed: Kokkos::finalize may run from a static destructor.
std::mutex& mutex = *new std::mutex;
Tracer* tracer = nullptr;
void (*kokkos_fence)(std::uint32_t) = nullptr;

/// Another thread's kernel may need the tool in order to end.
void fence_unlocked() {
  mutex.unlock();
  const std::unique_ptr<std::mutex, void (*)(std::mutex*)> relock(
      &mutex, [](std::mutex* same) { same->lock(); });
  if (kokkos_fence != nullptr) kokkos_fence(0);
}

/// A failure ends the log, and lets the program go on.
template <class Event>
void tell(const Event& event) {
  const std::lock_guard lock(mutex);
  if (tracer == nullptr || tracer->has_ended()) return;
  try {
    event(*tracer);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "reducex_trace: the log stops here: %s\n", error.what());
    tracer->abandon();
  }
}

void begin(Kind kind, const char* label, std::uint32_t device, std::uint64_t* id,
           const void* frame) {
  // The top byte numbers the back end.
  constexpr std::uint32_t cuda = 2, hip = 3;
  const bool is_on_gpu = device >> 24 == cuda || device >> 24 == hip;
  *id = 0;
  tell([&](Tracer& to) { *id = to.begin_kernel(kind, label, is_on_gpu, frame); });
}

void end(std::uint64_t id) {
  tell([&](Tracer& to) { to.end_kernel(id); });
}

}  // namespace

extern "C" {

void kokkosp_init_library(int /*sequence*/, std::uint64_t version, std::uint32_t /*devices*/,
                          void* /*descriptions*/) {
  try {
    tracer = new Tracer(Settings::from_environment(), version, fence_unlocked);
  } catch (const std::exception& error) {
    // A long run without its log would be wasted.
    std::fprintf(stderr, "reducex_trace: %s\n", error.what());
    std::fflush(nullptr);
    std::_Exit(2);
  }
}

void kokkosp_finalize_library() {
  tell([](Tracer& to) { to.finalize(); });
}

/// The tool fences only when it looks, so what a filter passes over runs at full speed.
void kokkosp_request_tool_settings(std::uint32_t /*count*/, bool* requires_global_fencing) {
  *requires_global_fencing = false;
}

void kokkosp_provide_tool_programming_interface(std::uint32_t /*count*/, Actions actions) {
  kokkos_fence = actions.fence;
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin(Kind::parallel_for, label, device, id, __builtin_frame_address(0));
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin(Kind::parallel_reduce, label, device, id, __builtin_frame_address(0));
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin(Kind::parallel_scan, label, device, id, __builtin_frame_address(0));
}
void kokkosp_end_parallel_for(std::uint64_t id) { end(id); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { end(id); }
void kokkosp_end_parallel_scan(std::uint64_t id) { end(id); }

void kokkosp_begin_deep_copy(SpaceHandle /*to_space*/, const char* /*to_label*/, const void* target,
                             SpaceHandle /*from_space*/, const char* /*from_label*/,
                             const void* source, std::uint64_t /*bytes*/) {
  tell([&](Tracer& to) { to.begin_copy(target, source); });
}
void kokkosp_end_deep_copy() {
  tell([](Tracer& to) { to.end_copy(); });
}

void kokkosp_allocate_data(SpaceHandle space, const char* label, const void* start,
                           std::uint64_t bytes) {
  const std::string name(space.name, strnlen(space.name, sizeof space.name - 1));
  tell([&](Tracer& to) { to.allocate(name, label, start, bytes); });
}
void kokkosp_deallocate_data(SpaceHandle /*space*/, const char* /*label*/, const void* start,
                             std::uint64_t /*bytes*/) {
  tell([&](Tracer& to) { to.deallocate(start); });
}

void kokkosp_profile_event(const char* name) {
  tell([&](Tracer& to) { to.note(name); });
}

void kokkosp_push_profile_region(const char* name) {
  tell([&](Tracer& to) { to.push_region(name); });
}
void kokkosp_pop_profile_region() {
  tell([](Tracer& to) { to.pop_region(); });
}

}  // extern "C"
