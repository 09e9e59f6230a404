#include <pthread.h>
#include <ReduceX/algorithm/scatter/host/ThreadCells.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <deque>
#include <mutex>

namespace ReduceX::Impl::Host {

__thread unsigned thread_number = 0;

namespace {

__thread unsigned full_number = 0;

/// Unlike a `thread_local`'s destructor, a key's runs again if a later destructor adds a term.
unsigned own_number() {
  static std::mutex mutex;
  static auto* const is_taken = new std::vector<bool>{true};  // Threads may outlive statics.
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto release = [](void* /*value*/) {
      const std::lock_guard lock(mutex);
      (*is_taken)[std::exchange(full_number, 0)] = false, thread_number = 0;
    };
    if (pthread_key_create(&made, release) != 0) throw std::bad_alloc();
    return made;
  }();
  if (full_number != 0) return full_number;
  const std::lock_guard lock(mutex);
  const auto number = static_cast<unsigned>(std::find(is_taken->begin(), is_taken->end(), false) -
                                            is_taken->begin());
  if (number == is_taken->size()) is_taken->push_back(false);
  if (pthread_setspecific(key, is_taken) != 0) throw std::bad_alloc();
  (*is_taken)[number] = true, thread_number = number < quick_threads ? number : 0;
  return full_number = number;
}

/// Terms for which there is no memory are lost, which is a fault.
template <class Work>
void attempt(FaultNotes& faults, const Work& work) try {
  work();
} catch (const std::bad_alloc&) {
  faults.note(Fault::out_of_memory);
}

/// What two doubles could not hold. It is only listed, until the list is long or a sum is needed.
template <class T>
struct Kept {
  static constexpr unsigned size = ThreadCells<T>::grain;
  struct Listed {
    Listed(std::uint64_t i, double lost) : place(i), piece(lost) {}
    std::uint64_t place;
    double piece;
  };
  struct Rest {
    ThreadSum<FixedFormat<T>> sum;
    double kept = 0, dropped = 0;  ///< Bounds on that sum, and on what was inherited.
  };
  std::vector<Listed> list;
  std::vector<std::unique_ptr<Rest>> rests;  ///< None, or a place for each sum.

  Rest& rest(std::uint64_t i) {
    rests.resize(size);
    return *(rests[i] ? rests[i] : rests[i] = std::make_unique<Rest>());
  }
  void add(std::uint64_t i, double piece) {
    if (list.size() == 32 * size) settle();
    list.emplace_back(i, piece);
  }
  void settle() {
    const DefaultArithmetic arithmetic;

    for (const auto [i, piece] : list) {
      Rest& own = rest(i);
      own.kept += std::fabs(piece);
      std::isfinite(piece)
          ? own.sum.keep_double(bit_cast<std::uint64_t>(piece))
          : own.sum.add_term(bit_cast<typename FloatFormat<T>::Bits>(static_cast<T>(piece)));
    }
    list.clear();
  }
};

template <class T>
struct Page {
  double pair[Kept<T>::size][2] = {};
  Kept<T> kept;
  std::atomic<bool> has_kept = false;
  Page* next_spare = nullptr;

  Kept<T>& keep() { return has_kept.store(true, std::memory_order_relaxed), kept; }
};

}  // namespace

/// Whoever uses what is kept, or changes more than a pair that nobody adds to, holds the mutex.
template <class T>
struct alignas(128) ThreadCells<T>::Own : Queue {
  unsigned number;
  Own* next = nullptr;
  std::vector<std::atomic<Page<T>*>> pages;
  std::atomic<std::size_t> taken = 0;  ///< How many of the queue's entries are in the pages.
  std::mutex mutex;
  std::deque<Page<T>> memory;
  Page<T>* spare = nullptr;  ///< Those that are all zero, and not in use.

  Own(unsigned thread, std::uint64_t count) : Queue{{0}, {}}, number(thread), pages(count) {}

  Page<T>& page_of(std::uint64_t sum) {
    Page<T>* const page = pages[sum / grain].load(std::memory_order_relaxed);
    return REDUCEX_IMPL_UNLIKELY(page == nullptr) ? new_page(sum) : *page;
  }
  [[gnu::noinline]] Page<T>& new_page(std::uint64_t sum) {
    Page<T>* const page =
        spare != nullptr ? std::exchange(spare, spare->next_spare) : &memory.emplace_back();
    return pages[sum / grain].store(page, std::memory_order_release), *page;
  }

  /// Which terms lose something is hard to predict, so no loop branches on that.
  [[gnu::hot, gnu::noinline]] void add(Entry* first, Entry* last) {
    const DefaultArithmetic arithmetic;
    std::uint64_t any = 0;
    for (Entry* each = first; each != last; any |= bit_cast<std::uint64_t>(each++->term)) {
      if (REDUCEX_IMPL_UNLIKELY(2 * bit_cast<std::uint64_t>(each->term) >=
                                std::uint64_t{Bound::huge} << 53))
        continue;
      // As one vector, each store of the first level would wait for the second.
      volatile double* const pair = page_of(each->sum).pair[each->sum % grain];
      double high = pair[0], low = pair[1];
      each->term = two_sum(low, two_sum(high, each->term));
      pair[0] = high;
      pair[1] = low;
    }
    Entry left[Queue::capacity];
    unsigned count = 0;
    for (const Entry* each = Binary64::is_zero(any) ? last : first; each != last; ++each)
      left[count] = *each, count += Binary64::is_zero(bit_cast<std::uint64_t>(each->term)) ? 0 : 1;
    for (unsigned k = 0; k < count; ++k)
      page_of(left[k].sum).keep().add(left[k].sum % grain, left[k].term);
  }

  void flush(FaultNotes& faults) {
    const std::size_t end = this->written.load(std::memory_order_acquire);
    attempt(faults, [&] { add(this->entry + taken, this->entry + end); });
    taken.store(end, std::memory_order_release);
  }
};

template <class T>
ThreadCells<T>::ThreadCells(const Shape& strides, std::uint64_t sums)
    : CellsBase{{}, strides}, m_pages(sums / grain + 1) {
  static Queue full{{Queue::capacity}, {}};
  std::fill_n(m_queues, quick_threads, &full);
  if (empty_queue() == nullptr) throw std::bad_alloc();
}

template <class T>
ThreadCells<T>::~ThreadCells() {
  for (Own* own = m_first; own != nullptr;) delete std::exchange(own, own->next);
}

template <class T>
auto ThreadCells<T>::empty_queue() -> Queue* try {
  const unsigned number = own_number();
  // Entry 0 always has the queue that is full.
  Own* own =
      m_queues[thread_number] != m_queues[0] ? static_cast<Own*>(m_queues[number]) : m_first.load();
  while (own != nullptr && own->number != number) own = own->next;
  if (own == nullptr) {
    own = new Own(number, m_pages);
    while (!m_first.compare_exchange_weak(own->next, own)) continue;
    if (thread_number != 0) m_queues[number] = own;
  }
  const std::lock_guard lock(own->mutex);
  own->flush(notes.faults);
  own->written.store(0, std::memory_order_release), own->taken.store(0, std::memory_order_release);
  return own;
} catch (const std::bad_alloc&) {
  return notes.faults.note(Fault::out_of_memory), nullptr;
}

/// The entries that a reader must see lie below the `written` that it loads. If `taken` then equals
/// that, they are in the pages, even if the queue has since been emptied and refilled.
template <class T>
template <class Visit>
void ThreadCells<T>::for_each_page(std::uint64_t sum, unsigned count, const Visit& visit) {
  for (Own* own = m_first; own != nullptr; own = own->next) {
    std::unique_lock lock(own->mutex, std::defer_lock);
    if (const std::size_t written = own->written; written != own->taken)
      lock.lock(), own->flush(notes.faults);
    Page<T>* const page = own->pages[sum / grain];
    if (page == nullptr) continue;
    const bool has_kept = page->has_kept;
    if ((has_kept || count == grain) && !lock) lock.lock();
    if (has_kept && count != grain)
      attempt(notes.faults, [&] { page->kept.settle(); }), page->kept.list.clear();
    visit(*own, *page, has_kept ? &page->kept : nullptr);
  }
}

template <class T>
void ThreadCells<T>::flush() {
  for_each_page(0, grain, [](const auto&... /*page*/) {});
}

template <class T>
void ThreadCells<T>::add_rest(std::uint64_t sum, Piece piece, std::uint64_t bound) {
  auto* const own = static_cast<Own*>(empty_queue());
  if (own == nullptr) return;
  const DefaultArithmetic arithmetic;
  const std::lock_guard lock(own->mutex);
  attempt(notes.faults, [&] {
    auto& rest = own->page_of(sum).keep().rest(sum % grain);
    (piece.magnitude != 0 ? rest.kept : rest.dropped) += bit_cast<double>(bound);
    rest.sum.widened().add(piece);
  });
}

template <class T>
void ThreadCells<T>::read(std::uint64_t sum, Contents<T>& contents, bool /*exports*/) {
  const DefaultArithmetic arithmetic;
  const auto add = [&](double level) {
    auto front = contents.front;
    if (level == 0) return;
    front.try_join(FewDoubles<1>{{{level}}})
        ? void(contents.front = front)
        : contents.rest.add(piece_of<FixedFormat<T>>(bit_cast<std::uint64_t>(level)));
  };
  for_each_page(
      sum, 1, [&, i = sum % grain](Own& /*own*/, const Page<T>& page, const Kept<T>* kept) {
        add(page.pair[i][0]), add(page.pair[i][1]);
        if (kept == nullptr || kept->rests.empty() || !kept->rests[i]) return;
        kept->rests[i]->sum.add_to(contents.rest);
        contents.dropped =
            bit_cast<std::uint64_t>(bit_cast<double>(contents.dropped) + kept->rests[i]->dropped);
      });
}

template <class T>
void ThreadCells<T>::round(std::uint64_t first, unsigned count, T* target, std::uint64_t step,
                           bool adds, bool stores) {
  const DefaultArithmetic arithmetic;
  Estimate<> sums[grain];
  bool is_first = true;
  for_each_page(first, count,
                [&, from = first % grain](Own& /*own*/, const Page<T>& page, const Kept<T>* kept) {
                  for (unsigned k = 0; k < count; ++k) {
                    const Estimate<> own{page.pair[from + k][0], page.pair[from + k][1], 0};
                    is_first ? void(sums[k] = own) : sums[k].add(own);
                  }
                  is_first = false;
                  if (kept == nullptr) return;
                  for (const auto [i, piece] : kept->list) sums[i].lost += std::fabs(piece);
                  for (unsigned k = 0; k < count && !kept->rests.empty(); ++k) {
                    if (const auto& rest = kept->rests[from + k])
                      sums[k].lost += (std::fabs(rest->kept) + std::fabs(rest->dropped)) *
                                      (1 << Bound::slack_bits);
                  }
                });
  if (is_first) std::fill_n(sums, count, Estimate<>{});
  for (unsigned k = 0; k < count; ++k, target += step) {
    if (adds) sums[k].add(*target);
    T result;
    if (REDUCEX_IMPL_UNLIKELY(!try_round(sums[k], result))) {
      Contents<T> contents;
      read(first + k, contents, false);
      if (!contents.round(adds ? *target : 0, result)) notes.faults.note(Fault::in_doubt);
      stores &= !notes.faults.has_any();
    }
    if (stores) *target = result;
  }
}

template <class T>
void ThreadCells<T>::clear(std::uint64_t first, unsigned count, bool /*ends_step*/) {
  for_each_page(first, count, [&, from = first % grain](Own& own, Page<T>& page, Kept<T>* kept) {
    std::memset(page.pair + from, 0, count * sizeof page.pair[0]);
    for (std::uint64_t i = from; kept != nullptr && !kept->rests.empty() && i < from + count; ++i) {
      // A rest is kept for as long as each step needs it.
      if (auto& rest = kept->rests[i])
        rest->kept == 0 ? rest.reset() : void((rest->sum.clear(), rest->kept = rest->dropped = 0));
    }
    if (count != grain) return;
    page.kept.list.clear();
    own.pages[first / grain] = nullptr;
    page.next_spare = std::exchange(own.spare, &page);
  });
}

template <class T>
std::size_t ThreadCells<T>::bytes() const {
  std::size_t total = sizeof *this;
  for (Own* own = m_first; own != nullptr; own = own->next) {
    const std::lock_guard lock(own->mutex);
    total += sizeof *own + m_pages * sizeof(void*) + own->memory.size() * sizeof(Page<T>);
    for (const Page<T>& page : own->memory) {
      total += page.kept.list.capacity() * sizeof page.kept.list[0];
      for (const auto& rest : page.kept.rests) total += sizeof rest + (rest ? sizeof *rest : 0);
    }
  }
  return total;
}

template class ThreadCells<float>;
template class ThreadCells<double>;

}  // namespace ReduceX::Impl::Host
