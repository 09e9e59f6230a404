#pragma once

// Cells as one buffer of words, unrounded, to be sent to another rank.

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>

namespace ReduceX::Impl {

/// A packet is a header, then the levels or compact words of each sum, and then a record for each
/// wide sum: its number in the packet, and its wide cell.
struct Packet {
  static constexpr std::uint64_t version = 1;
  enum Header : unsigned { tag_word, largest_word, sums_word, records_word, header_words };

  std::uint64_t tag, largest, sums;
  unsigned front, record;  ///< In words.

  template <class T>
  static Packet of(const Cells<T>& cells, std::uint64_t count) {
    return {std::uint64_t{0x52445843} << 32 | version << 24 | sizeof(T) << 16 | cells.components,
            cells.digits.largest, count * cells.components,
            cells.has_levels ? Levels<T>::count : cells.digits.stride,
            DigitCells<T>::whole_stride + 1};
  }
  KOKKOS_FUNCTION std::uint64_t front_at(std::uint64_t i) const { return header_words + i * front; }
  KOKKOS_FUNCTION std::uint64_t record_at(std::uint64_t r) const {
    return front_at(sums) + r * record;
  }
  /// How many records a buffer of so many words has room for.
  KOKKOS_FUNCTION std::uint64_t room(std::uint64_t words) const {
    return words < record_at(0) ? 0 : (words - record_at(0)) / record;
  }
};

/// A list of every cell.
struct EveryCell {
  std::uint64_t count;
  std::uint64_t size() const { return count; }
  KOKKOS_FUNCTION std::uint64_t operator()(std::uint64_t i) const { return i; }
};

template <class T, class List>
struct PacketKernel {
  Cells<T> cells;
  List list;
  Packet packet;
  std::uint64_t* words;
  std::uint64_t size;

  /// Finds the sum that is number `i` of the packet.
  KOKKOS_FUNCTION bool find(std::uint64_t i, std::uint64_t& sum) const {
    const std::uint64_t cell = Impl::as_index(list(i / cells.components));
    if (!cells.has(cell)) return false;
    sum = cells.place(cell) * cells.components + i % cells.components;
    return true;
  }

  /// Counts the records, and writes those that there is room for.
  KOKKOS_FUNCTION void pack(std::uint64_t i) const {
    if (i == 0) {
      words[Packet::tag_word] = packet.tag;
      words[Packet::largest_word] = packet.largest;
      words[Packet::sums_word] = packet.sums;
    }
    std::uint64_t sum = 0;
    if (i >= packet.sums || !find(i, sum)) return;
    for (unsigned k = 0; k < packet.front; ++k)
      words[packet.front_at(i) + k] =
          cells.has_levels ? *cells.levels.at(sum, k) : cells.digits.at(sum)[k];
    const std::uint64_t slot = cells.has_levels ? cells.levels.slot_of(sum) : WidePool<T>::none;
    if (slot == WidePool<T>::none) return;
    const auto r = Kokkos::atomic_fetch_add(words + Packet::records_word, std::uint64_t{1});
    if (r >= packet.room(size)) return;
    std::uint64_t* const record = words + packet.record_at(r);
    record[0] = i;
    for (unsigned k = 1; k < packet.record; ++k)
      record[k] = cells.levels.pool->cells.at(slot)[k - 1];
  }

  /// Takes each sum's front, and then each record.
  KOKKOS_FUNCTION void unpack(std::uint64_t i) const {
    if (size < packet.record_at(0) || words[Packet::tag_word] != packet.tag ||
        words[Packet::largest_word] != packet.largest || words[Packet::sums_word] != packet.sums ||
        words[Packet::records_word] > (cells.has_levels ? packet.room(size) : 0))
      return cells.note(Fault::foreign_packet, 0);
    std::uint64_t sum = 0;
    if (i < packet.sums) {
      if (!find(i, sum)) return;
      const std::uint64_t* const front = words + packet.front_at(i);
      if (cells.has_levels) return cells.levels.add_front(sum, front);
      cells.digits.add_words(sum, front, Sharing::everybody);
    } else if (i - packet.sums < words[Packet::records_word]) {
      const std::uint64_t* const record = words + packet.record_at(i - packet.sums);
      if (record[0] >= packet.sums) return cells.note(Fault::foreign_packet, 0);
      if (find(record[0], sum)) cells.levels.add_words(sum, record + 1);
    }
  }
};

template <class T, class List>
struct PackCells : PacketKernel<T, List> {
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const { this->pack(i); }
};
template <class T, class List>
struct UnpackCells : PacketKernel<T, List> {
  KOKKOS_FUNCTION void operator()(std::uint64_t i) const { this->unpack(i); }
};

/// Replaces `buffer` by a longer one if it is too short, and returns the words used. It waits.
template <class T, class MemorySpace, class Instance, class List, class Buffer>
std::size_t pack_cells(CellStore<T, MemorySpace>& store, const Instance& space,
                       const char* function, const List& list, Buffer& buffer) {
  const Packet packet = Packet::of(store.cells(), list.size());
  if (store.cells().faults() == nullptr) refuse(function, "the scatter was never given cells");
  for (std::uint64_t words = packet.record_at(0);;) {
    if (buffer.size() < words) {
      const std::string label = buffer.label();
      buffer = Unseen::zeros<Buffer>(store.home().instance(),
                                     label.empty() ? buffer_label("packet", store.label()) : label,
                                     words);
      store.home().instance().fence();
    }
    const auto records = Kokkos::subview(buffer, std::size_t{Packet::records_word});
    store.run(space, function, [&](const auto& own) { Unseen::fill(own, records); });
    store.for_each(space, function, packet.sums,
                   PackCells<T, List>{{store.cells(), list, packet, buffer.data(), buffer.size()}});
    store.check(space, function);
    words = packet.record_at(Impl::fetch(space, records));
    if (words <= buffer.size()) return words;
  }
}

template <class T, class MemorySpace, class Instance, class List>
void unpack_cells(CellStore<T, MemorySpace>& store, const Instance& space, const char* function,
                  const List& list, const std::uint64_t* words, std::uint64_t size) {
  const Packet packet = Packet::of(store.cells(), list.size());
  if (store.cells().faults() == nullptr) refuse(function, "the scatter was never given cells");
  store.throw_held(function);
  store.for_each(
      space, function, packet.sums + packet.room(size),
      UnpackCells<T, List>{{store.cells(), list, packet, const_cast<std::uint64_t*>(words), size}});
}

}  // namespace ReduceX::Impl
