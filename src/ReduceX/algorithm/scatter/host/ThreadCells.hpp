#pragma once

#include <ReduceX/algorithm/scatter/Contents.hpp>
#include <atomic>

namespace ReduceX::Impl::Host {

/// Each living thread that has added to a scatter has a number from 1 up, which a later thread may
/// inherit, with its cells. This is that number, or 0 if it has none or a very high one.
extern __thread unsigned thread_number;
inline constexpr unsigned quick_threads = 1024;

/// A host's cells. Each thread has its own, in pages that are allocated as it touches them, and so
/// needs no atomics. It only queues a term, and compiled code adds a full queue, so that neither a
/// user's flags nor the rounding mode can matter. A reader first adds what is in any queue.
template <class T>
class ThreadCells : public CellsBase {
 public:
  static constexpr unsigned grain = 256;  ///< The sums of a page.

  ThreadCells(const Shape& strides, std::uint64_t sums);
  ThreadCells(const ThreadCells&) = delete;
  ThreadCells& operator=(const ThreadCells&) = delete;
  ~ThreadCells();

  template <unsigned Count>
  REDUCEX_IMPL_INLINED void add_terms(std::uint64_t sum, std::uint64_t step,
                                      const Strict (&terms)[Count]) {
    Queue* queue = m_queues[thread_number];
    std::size_t written = queue->written.load(std::memory_order_relaxed);
    if (REDUCEX_IMPL_UNLIKELY(written > Queue::capacity - Count)) {
      queue = empty_queue(), written = 0;
      if (queue == nullptr) return;
    }
    for (unsigned k = 0; k < Count; ++k)
      queue->entry[written + k] = {sum + k * step, terms[k].value};
    queue->written.store(written + Count, std::memory_order_release);
  }

  void add_double(std::uint64_t sum, std::uint64_t term) {
    add_terms(sum, 0, {bit_cast<Strict>(term)});
  }
  void add_rest(std::uint64_t sum, Piece piece, std::uint64_t bound);
  void read(std::uint64_t sum, Contents<T>& contents, bool exports);
  /// The sums of these two lie in one page.
  void round(std::uint64_t first, unsigned count, T* target, std::uint64_t step, bool adds,
             bool stores);
  void clear(std::uint64_t first, unsigned count, bool ends_step);

  /// Adds all that is queued, so that a want of memory is known before a View is written.
  void flush();
  std::size_t bytes() const;

 private:
  struct Entry {
    std::uint64_t sum;
    double term;
  };
  struct Queue {
    static constexpr unsigned capacity = 256;
    std::atomic<std::size_t> written;
    Entry entry[capacity];
  };
  struct Own;

  /// The calling thread's, or null if there is no memory for one.
  [[gnu::cold]] Queue* empty_queue();
  template <class Visit>
  void for_each_page(std::uint64_t sum, unsigned count, const Visit& visit);

  std::uint64_t m_pages;
  Queue* m_queues[quick_threads];  ///< A thread that has none finds one that is always full.
  std::atomic<Own*> m_first = nullptr;
};

extern template class ThreadCells<float>;
extern template class ThreadCells<double>;

}  // namespace ReduceX::Impl::Host
