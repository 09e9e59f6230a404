#pragma once

// Cells as one buffer of words, unrounded, to be sent to another rank.

#include <ReduceX/algorithm/scatter/CellIndex.hpp>
#include <ReduceX/algorithm/scatter/CellStore.hpp>
#include <ReduceX/kokkos/Tools.hpp>

namespace ReduceX::Impl {

/// A packet is a header, then for each sum its levels and where its record is, and then the
/// records. A sum has one only if there is more to it: an outline, its Bound, and its rest's words.
template <class T>
struct Packet {
  static constexpr std::uint64_t version = 2, front = Contents<T>::levels + 1;
  enum Header : unsigned { tag_word, sums_word, records_word, header_words };

  std::uint64_t* words;
  std::uint64_t size, sums;
  unsigned components;

  KOKKOS_FUNCTION std::uint64_t tag() const {
    return std::uint64_t{0x52445843} << 32 | version << 24 | sizeof(T) << 16 | components;
  }
  KOKKOS_FUNCTION std::uint64_t records_at() const { return header_words + sums * front; }
  KOKKOS_FUNCTION bool is_whole() const {
    return size >= records_at() && words[tag_word] == tag() && words[sums_word] == sums &&
           words[records_word] <= size - records_at();
  }

  /// Counts the words of a record, and writes it if there is room.
  KOKKOS_FUNCTION void put(std::uint64_t i, const Contents<T>& contents) const {
    std::uint64_t* own = words + header_words + i * front;
    for (const Strict level : contents.front.level) *own++ = level.bits();
    const auto low = static_cast<std::uint64_t>(contents.rest.low()),
               count = static_cast<std::uint64_t>(contents.rest.high()) - low;
    *own = (count | contents.rest.specials() | contents.dropped) == 0
               ? 0
               : records_at() + Kokkos::atomic_fetch_add(words + records_word, 2 + count);
    if (*own == 0 || *own + 2 + count > size) return;
    own = words + *own;
    *own++ = std::uint64_t{contents.rest.specials()} << 16 | low << 8 | count,
    *own++ = contents.dropped;
    for (int k = contents.rest.low(); k < contents.rest.high(); ++k)
      *own++ = static_cast<std::uint64_t>(contents.rest.word(k));
  }

  /// Returns false if the record does not lie within the packet.
  KOKKOS_FUNCTION bool get(std::uint64_t i, Contents<T>& contents) const {
    const std::uint64_t* own = words + header_words + i * front;
    for (Strict& level : contents.front.level) level = Strict::from_bits(*own++);
    if (*own == 0 || *own >= size || *own + 2 + words[*own] % 256 > size) return *own == 0;
    own = words + *own;
    contents.rest.add_specials(own[0] >> 16 & 7), contents.dropped = own[1];
    for (unsigned k = 0, low = own[0] >> 8 & 255; k < own[0] % 256; ++k)
      contents.rest.add_scaled(static_cast<std::int64_t>(own[2 + k]), (low + k) * word_bits);
    return true;
  }
};

/// A list of every cell.
struct EveryCell {
  std::uint64_t count;
  std::uint64_t size() const { return count; }
  KOKKOS_FUNCTION std::uint64_t operator()(std::uint64_t i) const { return i; }
};

template <class T, class Memory, class List, bool Packs>
struct CarryCells {
  Cells<T, Memory> cells;
  List list;
  Packet<T> packet;

  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    Contents<T> contents;
    if (Packs && i == 0)
      packet.words[packet.tag_word] = packet.tag(), packet.words[packet.sums_word] = packet.sums;
    if (!Packs && !(packet.is_whole() && (i >= packet.sums || packet.get(i, contents))))
      return cells.faults().note(Fault::foreign_packet);
    std::uint64_t sum = i < packet.sums ? Impl::as_index(list(i / cells.components)) : 0;
    if (i >= packet.sums || !cells.find(sum)) return;
    sum += i % cells.components;
    if (!Packs) return cells.add(sum, contents);
    cells.all().read(sum, contents, /*exports=*/true);
    packet.put(i, contents);
  }
};

/// With `Packs` it fills the words, and otherwise adds them to the cells. It does not wait.
template <bool Packs, class T, class Memory, class Instance, class List>
void carry_cells(const Cells<T, Memory>& cells, const Instance& space, const List& list,
                 const std::uint64_t* words, std::uint64_t size) {
  const Packet<T> packet{const_cast<std::uint64_t*>(words), size, list.size() * cells.components,
                         cells.components};
  note_unrounded(words);
  if (Packs) Unseen::put(space, packet.words + packet.records_word, std::uint64_t{0});
  Unseen::loop(space, std::max<std::uint64_t>(packet.sums, 1),
               CarryCells<T, Memory, List, Packs>{cells, list, packet});
}

/// Replaces `buffer` by a longer one if it is too short, and returns the words used. It waits.
template <class T, class Memory, class Instance, class List, class Buffer>
std::size_t pack_cells(CellStore<T, Memory>& store, const Instance& space, const char* function,
                       const List& list, Buffer& buffer) {
  const std::uint64_t fronts =
      Packet<T>{nullptr, 0, list.size() * store.cells().components, 0}.records_at();
  for (std::uint64_t words = fronts;;) {
    if (buffer.size() < words)
      buffer = Unseen::zeros<Buffer>(
          space,
          buffer.label().empty() ? buffer_label("packet", store.form().label) : buffer.label(),
          words);
    Impl::carry_cells<true>(store.cells(), space, list, buffer.data(), buffer.size());
    store.check(space, function);
    words = fronts + Unseen::fetch(space, buffer.data() + Packet<T>::records_word);
    if (words <= buffer.size()) return words;
  }
}

}  // namespace ReduceX::Impl
