#pragma once

#include <ReduceX/algorithm/scatter/DigitCells.hpp>

namespace ReduceX::Impl {

/// The wide cells of a scatter, as a hash table with open addressing. A thread claims a slot with
/// one compare-and-swap, so none waits for another, and threads that race for one sum all end at
/// one slot. With a slot for every sum there is no table: each sum has the slot of its number.
template <class T>
struct WidePool {
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  DigitCells<T> cells;
  std::uint64_t* owners = nullptr;  ///< Each slot's sum plus one, or 0.
  std::uint64_t slots = 0;
  bool is_full_size = true;

  /// Counts a sum that has just gone wide.
  KOKKOS_FUNCTION void count_one() const {
    if (Kokkos::atomic_fetch_add(&cells.faults->wide_sums, std::uint64_t{1}) >= slots)
      cells.faults->note(Fault::pool_ran_out, 0);
  }

  /// The slot of a wide sum, or `none` once the pool has run out. A search that does not claim goes
  /// on past empty slots, since a drain frees them in any order.
  KOKKOS_FUNCTION std::uint64_t find(std::uint64_t sum, bool claim) const {
    if (is_full_size) return sum;
    const std::uint64_t mixed = (sum + 1) * 0x9e3779b97f4a7c15;
    const auto count = static_cast<std::uint32_t>(slots);
    auto slot = static_cast<std::uint32_t>(((mixed ^ mixed << 27) >> 32) * count >> 32);
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint32_t left = count; left != 0; --left) {
      std::uint64_t owner = *static_cast<volatile std::uint64_t*>(owners + slot);
      if (owner == 0 && claim) {
        owner = Kokkos::atomic_compare_exchange(owners + slot, std::uint64_t{0}, sum + 1);
        if (owner == 0) return slot;
      }
      if (owner == sum + 1) return slot;
      if (left % 16 == 0 && cells.faults->has(Fault::pool_ran_out)) break;
      slot = slot + 1 == count ? 0 : slot + 1;
    }
    return none;
  }

  KOKKOS_FUNCTION void free(std::uint64_t slot) const {
    cells.clear(slot);
    if (!is_full_size) *static_cast<volatile std::uint64_t*>(owners + slot) = 0;
  }

  /// Whether the pool should grow. Which sums go wide depends on the order of their terms, so it
  /// does long before it is full.
  KOKKOS_FUNCTION bool is_crowded(std::uint64_t wide_sums) const {
    return !is_full_size && wide_sums > slots / 4;
  }
};

/// Copies the sums of a pool with a table to a larger, empty one.
template <class T>
struct MovePool {
  WidePool<T> to, from;
  KOKKOS_FUNCTION void operator()(std::uint64_t slot) const {
    if (from.owners[slot] == 0) return;
    const std::uint64_t target = to.find(from.owners[slot] - 1, true);
    if (target != to.none) to.cells.add_words(target, from.cells.at(slot), Sharing::nobody);
  }
};

/// Owns a pool. Kernels find it through one address, which stays the same when the pool grows.
template <class T, class MemorySpace>
class PoolStore {
  using Words = Kokkos::View<std::uint64_t*, MemorySpace>;

 public:
  static std::uint64_t bytes_per_slot(bool is_full_size) {
    return (DigitCells<T>::whole_stride + (is_full_size ? 0 : 1)) * sizeof(std::uint64_t);
  }

  PoolStore() = default;
  PoolStore(Home<MemorySpace> home, const std::string& label, std::uint64_t sums,
            std::uint64_t slots, FaultNotes* faults)
      : m_home(home),
        m_label(buffer_label("pool", label)),
        m_sums(sums),
        m_address(Kokkos::view_alloc(home.instance(), m_label, Kokkos::WithoutInitializing)) {
    m_pool.cells.faults = faults;
    replace(slots);
  }

  const WidePool<T>& pool() const { return m_pool; }
  const WidePool<T>* address() const { return m_address.data(); }

  /// Keeps the sums, and waits for all instances.
  void replace(std::uint64_t slots) {
    WidePool<T> next = m_pool;
    // A table counts in 32 bits, which would take it past 400 GB.
    next.slots = slots < m_sums && slots >> 32 == 0 ? slots : m_sums;
    next.is_full_size = next.slots == m_sums;
    const auto space = m_home.instance();
    const auto words = Unseen::zeros<Words>(
        space, m_label, next.slots * bytes_per_slot(next.is_full_size) / sizeof(std::uint64_t));
    next.cells.words = words.data();
    next.owners = next.is_full_size ? nullptr : next.cells.at(next.slots);
    Kokkos::fence();
    if (m_pool.slots != 0) Unseen::loop(space, m_pool.slots, MovePool<T>{next, m_pool});
    Impl::put(m_address, next);
    m_words = words;
    m_pool = next;
  }

 private:
  Home<MemorySpace> m_home;
  std::string m_label;
  std::uint64_t m_sums = 0;
  Kokkos::View<WidePool<T>, MemorySpace> m_address;
  Words m_words;
  WidePool<T> m_pool;
};

}  // namespace ReduceX::Impl
