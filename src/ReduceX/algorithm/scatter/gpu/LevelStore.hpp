#pragma once

#include <ReduceX/algorithm/scatter/gpu/Levels.hpp>
#include <map>
#include <mutex>

namespace ReduceX::Impl {

/// Owns a GPU's cells, and decides how much room their pools have.
template <class T, class Memory>
class LevelStore {
  using All = Levels<T>;
  using Words = Kokkos::View<std::uint64_t*, Memory>;
  static constexpr std::uint64_t words_a_sum = Contents<T>::levels + 1,
                                 words_a_slot = sizeof(WideCell<T>) / 8;

 public:
  /// Unless a count is asked for, a scatter of up to so many sums gets a slot for each: in a pool
  /// of its own while all those together have up to twice as many, and else in a common one.
  static constexpr std::uint64_t small = 1 << 17;
  static constexpr std::size_t bytes_a_sum = 8 * words_a_sum + 1, bytes_a_slot = 8 * words_a_slot;

  /// `wide_sums` is what the user has asked for, and `least` what a replaced scatter had. It waits.
  template <class Instance>
  LevelStore(const Instance& space, const std::string& label, const Shape& shape,
             Numbering numbering, std::optional<std::uint64_t> wide_sums, std::uint64_t least)
      : m_label(label),
        m_sums(numbering.rows * numbering.columns),
        m_cells{{{}, shape}, {}, numbering, {}, {}, {}} {
    const std::lock_guard lock(shared().mutex);
    const auto known = shared().lessons.find(label);
    const Lesson lesson = known != shared().lessons.end() ? known->second : Lesson{};
    least = std::max(least, lesson.wide_sums);
    const bool is_small = !wide_sums && least < m_sums && m_sums <= small;
    const bool is_lent = is_small && shared().lent + m_sums <= 2 * small;
    // With the reserved pool, a large scatter of doubles then has 36 bytes a sum.
    m_wide_sums =
        is_small ? m_sums : std::min(m_sums, std::max(least, wide_sums.value_or(m_sums / 420)));
    const std::uint64_t open = is_small && !is_lent ? 0 : slots_for(m_wide_sums),
                        reserved = wide_sums || m_wide_sums == m_sums ? 0 : open / 3;

    const std::uint64_t head = sizeof m_cells / 8, levels = m_sums * words_a_sum;
    std::uint64_t* const first =
        allocate(space, head + levels + (open + reserved) * words_a_slot + (m_sums + 7) / 8);
    m_cells.words = first + head;
    m_cells.pools[All::open] = pool_at(m_cells.words + levels, open);
    m_cells.pools[All::reserved] = pool_at(m_cells.words + levels + open * words_a_slot, reserved);
    m_cells.marks = reinterpret_cast<std::uint8_t*>(m_cells.pools[All::reserved].cells + reserved);
    m_cells.layout = layout(lesson.has_rows);
    if (is_small && !is_lent) {
      std::weak_ptr<Words>& common = shared().common[Home<Memory>::of_instance(space).device()];
      m_common = common.lock();
      if (!m_common)
        common = m_common = std::make_shared<Words>(
            Unseen::zeros<Words>(space, "ReduceX::pool", small * words_a_slot));
      m_cells.pools[All::common] = pool_at(m_common->data(), small);
    }
    Unseen::put(space, cells(), m_cells);
    space.fence();
    shared().lent += m_lent = is_lent ? m_sums : 0;
  }
  LevelStore(const LevelStore&) = delete;
  LevelStore& operator=(const LevelStore&) = delete;
  ~LevelStore() { shared().lent -= m_lent; }

  Levels<T>* cells() const { return reinterpret_cast<Levels<T>*>(m_buffers[0].data()); }
  std::uint64_t* words() const { return m_cells.words; }
  /// Its sums must then be cleared before it goes.
  bool shares_a_pool() const { return m_common != nullptr; }
  std::uint64_t wide_sums() const { return m_wide_sums; }
  /// What a scatter that takes over these sums must have room for.
  std::uint64_t grown_sums() const {
    return m_buffers.size() == 1 ? 0 : m_wide_sums + slots(All::reserved) / 2;
  }
  std::size_t bytes() const {
    std::size_t words = 0;
    for (const Words& buffer : m_buffers) words += buffer.size();
    return 8 * words;
  }

  /// Makes room for the favoured sums, and after a refusal for all that have lost anything. Which
  /// do depends on the order of their terms, hence the factors. An outgrown pool keeps its sums.
  template <class Instance>
  void adapt(const Instance& space, const Usage& usage, bool has_refused) {
    if (usage.favoured > slots(All::reserved) / 2 && slots(All::open) < m_sums)
      replace(space, All::reserved, std::min(m_sums, 3 * usage.favoured));
    const std::uint64_t wanted =
        m_sums <= small ? m_sums : std::min(m_sums, 3 * (usage.losers + 4096));
    if (!has_refused || (wanted <= m_wide_sums && slots(All::open) != 0)) return;
    m_wide_sums = std::max(m_wide_sums, replace(space, All::open, wanted));
    const std::lock_guard lock(shared().mutex);
    shared().lessons[m_label].wide_sums = m_wide_sums;
  }

  /// For cells that are all zero. Once lanes are seen to add rows that are far apart, each row's
  /// levels lie together.
  template <class Instance>
  void lay_out(const Instance& space, const Usage& usage) {
    if (usage.rows_apart <= 0 || m_cells.layout.column_step == 1) return;
    Unseen::put(space, &cells()->layout, m_cells.layout = layout(true));
    const std::lock_guard lock(shared().mutex);
    shared().lessons[m_label].has_rows = true;
  }

 private:
  /// What a new scatter learns from an earlier one of its label.
  struct Lesson {
    std::uint64_t wide_sums = 0;
    bool has_rows = false;
  };
  struct Shared {
    std::mutex mutex;
    std::map<std::string, Lesson> lessons;
    std::map<int, std::weak_ptr<Words>> common;  ///< By device.
    std::atomic<std::uint64_t> lent = 0;
  };
  static Shared& shared() {
    // Never destroyed: a static destructor may free a scatter.
    static auto* const all = new Shared;
    return *all;
  }

  std::uint64_t slots(unsigned pool) const { return m_cells.pools[pool].slots; }
  std::uint64_t slots_for(std::uint64_t wide_sums) const {
    return std::min(m_sums, (wide_sums + 1) * 3 / 2);
  }
  static Pool<T> pool_at(std::uint64_t* words, std::uint64_t slots) {
    return {reinterpret_cast<WideCell<T>*>(words), static_cast<std::uint32_t>(slots)};
  }

  /// Neighbouring lanes that add single numbers mostly take one column of neighbouring rows. In a
  /// row of three, the second level is put last, so that neither of the first two crosses 32 bytes.
  Layout layout(bool by_rows) const {
    const std::uint64_t n = m_cells.numbering.columns;
    if (!by_rows || n == 1) return {1, m_cells.numbering.rows, {0, m_sums, 2 * m_sums, 3 * m_sums}};
    return n * words_a_sum == 12 && n == 3 ? Layout{12, 1, {0, 9, 3, 6}}
                                           : Layout{n * words_a_sum, 1, {0, n, 2 * n, 3 * n}};
  }

  template <class Instance>
  std::uint64_t* allocate(const Instance& space, std::uint64_t words) {
    return m_buffers
        .emplace_back(Unseen::zeros<Words>(space, buffer_label("cells", m_label), words))
        .data();
  }

  /// Returns for how many sums there was memory, or 0 if not for more than before.
  template <class Instance>
  std::uint64_t replace(const Instance& space, unsigned pool, std::uint64_t wanted) {
    for (; wanted != 0 && slots_for(wanted) > slots(pool); wanted /= 2) {
      try {
        m_cells.pools[pool] =
            pool_at(allocate(space, slots_for(wanted) * words_a_slot), slots_for(wanted));
        return Unseen::put(space, cells()->pools + pool, m_cells.pools[pool]), wanted;
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a smaller one may yet do.
      }
    }
    return 0;
  }

  std::string m_label;
  std::uint64_t m_sums, m_wide_sums = 0, m_lent = 0;
  Levels<T> m_cells;  ///< The host's copy of all but the notes.
  std::vector<Words> m_buffers;
  std::shared_ptr<Words> m_common;
};

}  // namespace ReduceX::Impl
