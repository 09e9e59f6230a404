// Streams and events. Each stream is a host thread, so launches are asynchronous and streams
// overlap.

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <thread>
#include <vector>

#include "Runtime.hpp"

using namespace HipOnCpu;

namespace {

/// Something that happens in a stream.
struct Moment {
  std::atomic<bool> past = false;
  std::chrono::steady_clock::time_point time;
};
using MomentPointer = std::shared_ptr<Moment>;

void await(const MomentPointer& moment) {
  if (moment) moment->past.wait(false);
}

hipError_t query(const MomentPointer& moment) {
  if (!moment || moment->past) return hipSuccess;
  std::this_thread::yield();  // The caller may be polling on the core that the stream needs.
  return hipErrorNotReady;
}

}  // namespace

struct ihipEvent_t {
  bool timed;
  std::atomic<MomentPointer> moment;
};

struct ihipStream_t {
  const int device = current_device;

  ~ihipStream_t() {
    add(nullptr);
    m_thread.join();
  }

  MomentPointer add(std::function<void()> work) {
    const std::lock_guard lock(m_mutex);
    m_last = std::make_shared<Moment>();
    m_queue.emplace_back(std::move(work), m_last);
    m_added.notify_one();
    return m_last;
  }

  MomentPointer last() {
    const std::lock_guard lock(m_mutex);
    return m_last;
  }

 private:
  void serve() {
    for (;;) {
      std::unique_lock lock(m_mutex);
      m_added.wait(lock, [&] { return !m_queue.empty(); });
      const auto [work, moment] = std::move(m_queue.front());
      m_queue.pop_front();
      lock.unlock();
      if (!work) return;
      work();
      moment->time = std::chrono::steady_clock::now();
      moment->past = true;
      moment->past.notify_all();
    }
  }

  std::mutex m_mutex;
  std::condition_variable m_added;
  std::deque<std::pair<std::function<void()>, MomentPointer>> m_queue;
  MomentPointer m_last;
  std::thread m_thread{[this] { serve(); }};
};

namespace {

using Streams = std::map<hipStream_t, std::unique_ptr<ihipStream_t>>;

ihipStream_t& checked(hipStream_t stream) {
  if (!locked<Streams>()->contains(stream)) report("a stream is used that does not exist");
  return *stream;
}

/// The null stream is ordered with all others, so its work may as well be done before returning.
MomentPointer add(hipStream_t stream, std::function<void()> work) {
  if (stream) return checked(stream).add(std::move(work));
  static auto& null_stream = *new ihipStream_t;
  await_all_streams();
  MomentPointer moment = null_stream.add(std::move(work));
  await(moment);
  return moment;
}

}  // namespace

void HipOnCpu::enqueue(hipStream_t stream, std::function<void()> work) {
  add(stream, std::move(work));
}

void HipOnCpu::await_stream(hipStream_t stream) {
  stream ? await(checked(stream).last()) : await_all_streams();
}

void HipOnCpu::await_all_streams() {
  std::vector<MomentPointer> moments;
  for (const auto all = locked<Streams>(); const auto& entry : *all)
    moments.push_back(entry.second->last());
  for (const MomentPointer& moment : moments) await(moment);
}

hipError_t hipDeviceSynchronize() { return hipStreamSynchronize(nullptr); }

hipError_t hipStreamCreate(hipStream_t* stream) {
  *stream = new ihipStream_t;
  locked<Streams>()->emplace(*stream, *stream);
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  await(checked(stream).last());
  locked<Streams>()->erase(stream);
  return hipSuccess;
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device) {
  *device = stream ? checked(stream).device : current_device;
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  await_stream(stream);
  return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t stream) {
  return stream ? query(checked(stream).last()) : hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t /*stream*/, hipStreamCaptureStatus* status) {
  *status = hipStreamCaptureStatusNone;  // Nothing here can start a capture.
  return hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
  add(stream, [moment = event->moment.load()] { await(moment); });
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  *event = new ihipEvent_t{!(flags & hipEventDisableTiming), {}};
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) {
  return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  event->moment = add(stream, [] {});
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) { return query(event->moment); }

hipError_t hipEventSynchronize(hipEvent_t event) {
  await(event->moment);
  return hipSuccess;
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  const MomentPointer first = start->moment, last = stop->moment;
  if (!start->timed || !stop->timed || !first || !last) return fail(hipErrorInvalidHandle);
  if (!first->past || !last->past) return hipErrorNotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(last->time - first->time).count();
  return hipSuccess;
}
