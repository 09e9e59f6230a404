#pragma once

#include <ReduceX/engine/gpu/Choice.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <chrono>
#include <memory>

namespace ReduceX::Impl::Gpu {

class Workspace;

/// The places of a kernel's four arguments. The first is the Plan's, which a Call fills in.
struct Arguments {
  const void* walk;
  const void* functor;
  const void* reduction;
};

/// The host's side of one kernel call, for any functor: it holds the workspace, launches and waits.
/// If it ends by an exception, the workspace is in an unknown state, and is freed.
class Call {
 public:
  /// Chooses, or throws before anything is put into the stream.
  Call(Context& context, Stream stream, const Request& request, const KernelShape& shape);
  /// A parallel_for.
  Call(Context& context, Stream stream, const Request& request, Kernel loop);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  const Launch& launch() const { return m_choice.launch; }
  const Plan& plan() const { return m_choice.plan; }

  /// Copies a functor to the device, and returns its address there.
  const void* stage(const void* functor, std::size_t bytes);

  /// `identity` is the reduction's initial values, if `plan().atomic_values`.
  void start(const Arguments& arguments, const void* identity);

  /// How many records the host gets.
  unsigned records() const { return plan().route == Route::host ? plan().partial_count : 1; }

  /// Waits for the records. Copies each one's values to `values`, in whole 32-bit words, and adds
  /// their rows to `rows`.
  void receive(std::byte* values, std::int64_t* rows);

  /// Ends a call that succeeded.
  void end();

 private:
  Hints resolve();
  Workspace& workspace();
  void bind_buffers();
  void prepare_replicas(const Arguments& arguments, const void* identity);
  void run(Stage stage, const Arguments& arguments);
  std::uint32_t await(std::size_t index);
  std::size_t outbox_bytes() const;

  Context& m_context;
  Stream m_stream;
  const Request& m_request;
  KernelShape m_shape;
  Choice m_choice;
  std::unique_ptr<Workspace> m_workspace;
  std::uint64_t* m_inbox = nullptr;  ///< The outbox, as the host reads it.
  bool m_staged = false;
  Trial m_trial;
  std::chrono::steady_clock::time_point m_start;
};

}  // namespace ReduceX::Impl::Gpu
