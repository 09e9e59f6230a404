#pragma once

// What the files of the runtime share. They define the part of HIP that Kokkos and ReduceX call,
// and the linker reports any other call by name.

#include <functional>
#include <memory>
#include <mutex>

#include "../device/Device.hpp"
#include "../device/Settings.hpp"

namespace HipOnCpu {

constexpr std::size_t memory_bytes = std::size_t{8} << 30;
constexpr int device_count = 2, compute_units = 3, threads_per_unit = 2048;

/// Streams and allocations belong to this, but any kernel can reach any of them.
inline thread_local int current_device = 0;

/// The one T, locked for as long as the result lives. Never destroyed: static destructors use it.
template <class T>
auto locked() {
  static T& only = *new T;
  static std::mutex& mutex = *new std::mutex;
  mutex.lock();
  return std::unique_ptr<T, void (*)(T*)>(&only, [](T* /*only*/) { mutex.unlock(); });
}

/// Makes this the thread's last error, and returns it.
hipError_t fail(hipError_t error);

/// Queues work in a stream. For the null stream it returns when the work is done.
void enqueue(hipStream_t stream, std::function<void()> work);
void await_stream(hipStream_t stream);
void await_all_streams();

/// The kernel or variable that the host knows by this address.
const Symbol& symbol_at(const void* address);

}  // namespace HipOnCpu
