#pragma once

#include <ReduceX/backend/gpu/Context.hpp>
#include <ReduceX/tuning/LastLaunch.hpp>

namespace ReduceX::Impl::Gpu {

/// A kernel, and the size of its launch.
struct Grid {
  Kernel kernel;
  std::uint64_t blocks, threads;
  std::size_t shared_bytes = 0;
};

/// Every device takes 4 KB of kernel arguments. The rest is left for those that are ours.
inline constexpr std::size_t argument_bytes = 3584;

/// Where a functor is that is too large to be an argument.
template <class F>
struct Staged {
  const F* functor;
};

/// How a kernel takes F, beside other arguments of the user's.
template <class F, class Others = Nothing>
using FunctorArgument =
    std::conditional_t<sizeof(F) + sizeof(Others) <= argument_bytes, F, Staged<F>>;

template <class F>
REDUCEX_IMPL_DEVICE const F& unstage(const F& functor) {
  return functor;  // NOLINT(*-return-const-ref-from-parameter): a kernel argument.
}
template <class F>
REDUCEX_IMPL_DEVICE const F& unstage(const Staged<F>& staged) {
  return *staged.functor;
}

/// The host's side of one call on a GPU, for any algorithm. Its members are used in the order in
/// which they stand here. Whatever refuses a hint comes before anything is put into the stream.
/// If it ends by an exception, its workspace is in an unknown state, and is freed.
class Launcher {
 public:
  /// For kernels that no hint steers.
  Launcher(Context& context, Stream stream, const Caller& caller);
  /// Gathers the hints from the code, autotuning, the tuning file and the defaults.
  Launcher(Context& context, Stream stream, const Request& request);

  Context& context() const { return m_context; }
  const Request& request() const { return *m_request; }
  Hints hints;    ///< Has every hint, if there is a request.
  Launch launch;  ///< What `last_launch` will tell.

  /// Throws std::invalid_argument.
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    Impl::refuse(m_caller.name(), cause...);
  }

  /// For a call site with two kernels: whether to take the second. Its first calls of each size
  /// time both.
  bool tries_another_way(const void* call_site);
  /// A block size from the code must be met. A default is cut to what the kernel can have.
  int block_size(int largest) const;
  /// As many blocks as the Occupancy asks for.
  Grid choose_grid(Kernel kernel, int threads, std::size_t shared_bytes);
  /// Drops blocks that would have no work, unless the Occupancy gives their number.
  void use_at_most(Grid& grid, std::uint64_t blocks);

  /// Makes this a call that waits, for records of so many stamped words, each of which is followed
  /// by a receipt if it `needs_receipts`. Returns where kernels store them.
  std::uint64_t* open_outbox(std::size_t words, std::size_t records = 1);
  bool needs_receipts() const { return launch.wait == Wait::visible; }
  /// The number under which this call's words go.
  std::uint32_t stamp();

  /// At least `bytes`, which are this call's until its kernels have ended.
  template <class T = char>
  T* buffer(Workspace::Buffer which, std::size_t bytes) {
    return static_cast<T*>(workspace().get(which, bytes, m_stream));
  }
  /// Gives a copy on the device. A call has only one.
  void* upload(const void* from, std::size_t bytes);

  /// `functor` as a FunctorArgument.
  template <class Others = Nothing, class F>
  decltype(auto) stage(const F& functor) {
    if constexpr (std::is_same_v<FunctorArgument<F, Others>, F>) {
      return functor;
    } else {
      return Staged<F>{static_cast<const F*>(upload(&functor, sizeof functor))};
    }
  }

  /// Launches a kernel, given its arguments' addresses.
  void run(const Grid& grid, std::initializer_list<const void*> arguments);
  /// Follows the last `run`. `ends_with_outbox` says that the outbox's words, even without
  /// receipts, prove the kernels to be done with all other buffers.
  void submit(bool ends_with_outbox = false);

  /// Waits for the stream or, if the call polls, for the outbox's first word.
  void wait();
  /// Calls `take(k, word)` for each of the outbox's next `count` words, once it is there. Throws
  /// std::runtime_error if one never will be.
  template <class Take>
  void receive(std::size_t count, const Take& take) {
    if (m_received == 0 && count != 0) wait();
    const std::uint64_t* const words = m_inbox + m_received;
    const std::uint32_t stamp = m_stamp;
    m_received += count;
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint64_t word = __atomic_load_n(words + k, __ATOMIC_ACQUIRE);
      take(k, static_cast<std::uint32_t>(has_stamp(word, stamp) ? word : poll(words + k)));
    }
  }
  void pass_over(std::size_t count) {
    receive(count, [](std::size_t /*k*/, std::uint32_t /*word*/) {});
  }

  /// Waits, and tells whether the kernels so far have stored this word of the outbox. More may then
  /// be run. Only for a call that no hint steers.
  bool has_sent(std::size_t word) {
    wait();
    return has_stamp(__atomic_load_n(m_inbox + word, __ATOMIC_RELAXED), m_stamp);
  }

  /// Ends a call that succeeded, once any last receipt has come.
  void end();

 private:
  Workspace& workspace();
  std::uint64_t poll(const std::uint64_t* place);

  Context& m_context;
  Stream m_stream;
  Caller m_caller;
  const Request* m_request = nullptr;
  std::unique_ptr<Workspace> m_workspace;
  std::uint32_t m_stamp = 0;
  std::uint64_t *m_outbox = nullptr, *m_inbox = nullptr;  ///< The host reads the second.
  std::size_t m_words = 0, m_received = 0;
  bool m_uploaded = false, m_started = false;
  Trial m_trial;
  Event m_first_event = nullptr;
  Trial::Clock::time_point m_start;
};

}  // namespace ReduceX::Impl::Gpu
