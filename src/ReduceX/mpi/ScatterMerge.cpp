#include <ReduceX/mpi/Handles.hpp>
#include <ReduceX/mpi/ScatterMerge.hpp>
#include <algorithm>
#include <array>

namespace ReduceX::Impl::Mpi {

namespace {

constexpr const char* function = "ReduceX::Mpi::allreduce";

/// Whose form is left in the end matters only if none differs, so this commutes.
struct Agreement {
  std::array<std::uint64_t, 2 + Shape::max_rank> form;
  bool differs;

  void operator+=(const Agreement& other) {
    differs = differs || other.differs || form != other.form;
  }
};

/// The highest rank that has failed, or -1.
struct Failure {
  int rank;
  void operator+=(Failure other) { rank = std::max(rank, other.rank); }
};

struct Flag {
  bool is_set;
  void operator+=(Flag other) { is_set = is_set || other.is_set; }
};

/// A sum as DigitCells have it.
template <class T, unsigned Stride>
struct Words {
  static constexpr std::uint64_t overflow_flag = 2 * DigitCells<T>::rounded_flag;
  std::uint64_t word[Stride];

  template <class Add>
  void change(const Add& add) {
    FaultNotes notes{};
    add(DigitCells<T>{word, &notes, Stride});
    if (notes.has_any()) word[Stride - 1] |= overflow_flag;
  }
  void operator+=(const Words& other) {
    change([&](const DigitCells<T>& cells) { cells.add_words(0, other.word, Sharing::nobody); });
  }
  bool overflows() const { return (word[Stride - 1] & overflow_flag) != 0; }
};

/// A sum's levels. They are spoilt, by a NaN in the last, if they would not hold a sum.
template <class T>
struct Front {
  static constexpr unsigned count = Levels<T>::count;
  std::uint64_t level[count];

  bool is_spoilt() const {
    return std::any_of(level, level + count, [](std::uint64_t bits) {
      return Binary64::exponent(bits) >= Levels<T>::huge;
    });
  }
  void operator+=(const Front& other) {
    bool exact = !is_spoilt() && !other.is_spoilt();
    for (unsigned first = 0; first < count && exact; ++first) {
      std::uint64_t lost = other.level[first];
      for (unsigned k = first; k < count; ++k) {
        const AnyMode::TwoSum pair = AnyMode::add(level[k], lost);
        level[k] = pair.sum, lost = pair.lost;
      }
      exact = Binary64::is_zero(lost);
    }
    if (!exact) level[count - 1] = Binary64::quiet_nan;
  }
};

template <class Item>
std::vector<Item> items_at(const std::uint64_t* words, std::size_t count) {
  std::vector<Item> items(count);
  if (count != 0) std::memcpy(items.data(), words, count * sizeof(Item));
  return items;
}

template <class Item>
void add_across(std::vector<Item>& items, MPI_Comm comm) {
  allreduce(function, items.data(), items.size(), handles_of<Item>(function), comm);
}

template <class Item>
Item sum_across(Item item, MPI_Comm comm) {
  allreduce(function, &item, 1, handles_of<Item>(function), comm);
  return item;
}

/// Does this rank's own `work` between two collectives. If that throws on any rank, so does this on
/// all, or the others would wait in the next collective forever.
template <class Work>
void together(MPI_Comm comm, const Work& work) {
  std::exception_ptr own;
  try {
    work();
  } catch (...) {
    own = std::current_exception();
  }
  const int rank = sum_across(Failure{own ? rank_in(function, comm) : -1}, comm).rank;
  if (own) std::rethrow_exception(own);
  if (rank >= 0) {
    refuse<std::runtime_error>(function, "the ExactScatter of rank " + std::to_string(rank) +
                                             " cannot be merged; that rank's error says why");
  }
}

template <class Item>
void add_words_across(std::vector<Item>& sums, MPI_Comm comm) {
  add_across(sums, comm);
  // Ranks may add in different orders, and so not all see an overflow.
  const Flag own{
      std::any_of(sums.begin(), sums.end(), [](const Item& s) { return s.overflows(); })};
  if (sum_across(own, comm).is_set) {
    refuse<std::runtime_error>(
        function,
        "the sum in a cell of the ExactScatter has outgrown it, at more than 2^40 times the "
        "largest possible term");
  }
}

/// This rank's own sums, as wide cells, for the numbers in a sorted list.
template <class T>
auto widen(const std::vector<std::uint64_t>& words, const Packet& packet,
           const std::vector<std::uint64_t>& numbers) {
  std::vector<Words<T, DigitCells<T>::whole_stride>> sums(numbers.size());
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    sums[n].change([&](const DigitCells<T>& cells) {
      for (unsigned k = 0; k < packet.front; ++k) {
        const std::uint64_t level = words[packet.front_at(numbers[n]) + k];
        if (!Binary64::is_special(level)) {
          cells.add_piece(0, piece_of<FixedFormat<T>>(level), Sharing::nobody);
        } else if (k == 0) {
          cells.flags(0) |= std::uint64_t{1} << Binary64::special_kind(level);
        }
      }
    });
  }
  for (std::uint64_t r = 0; r < words[Packet::records_word]; ++r) {
    const std::uint64_t* const record = &words[packet.record_at(r)];
    const auto n = std::lower_bound(numbers.begin(), numbers.end(), record[0]) - numbers.begin();
    sums[static_cast<std::size_t>(n)].change(
        [&](const DigitCells<T>& cells) { cells.add_words(0, record + 1, Sharing::nobody); });
  }
  return sums;
}

/// Makes `words` the packet of these fronts, and of the wide cells of the sums with these numbers.
template <class T, class Wides>
void repack(std::vector<std::uint64_t>& words, const Packet& packet, std::vector<Front<T>>& fronts,
            const std::vector<std::uint64_t>& numbers, const Wides& wide) {
  words.resize(packet.record_at(0));
  words[Packet::records_word] = 0;
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    // A sum that is not finite needs no wide cell.
    const auto specials = static_cast<unsigned>(wide[n].word[packet.record - 2]);
    fronts[numbers[n]].level[0] = Binary64::special_sum(specials);
    if (specials != 0) continue;
    ++words[Packet::records_word];
    words.push_back(numbers[n]);
    words.insert(words.end(), std::begin(wide[n].word), std::end(wide[n].word));
  }
  std::memcpy(&words[packet.front_at(0)], fronts.data(), fronts.size() * sizeof fronts[0]);
}

/// Adds the levels first. The few sums that those cannot hold are then added as wide cells.
template <class T>
void merge_levels(const RankShare& share, const Packet& packet, MPI_Comm comm) {
  std::vector<std::uint64_t> words, numbers;
  std::vector<Front<T>> fronts;
  std::vector<Flag> spoilt;
  together(comm, [&] {
    words = share.pack();
    fronts = items_at<Front<T>>(&words[packet.front_at(0)], packet.sums);
    spoilt.resize(fronts.size());
  });
  add_across(fronts, comm);
  for (std::size_t i = 0; i < fronts.size(); ++i) spoilt[i] = {fronts[i].is_spoilt()};
  add_across(spoilt, comm);

  decltype(widen<T>(words, packet, numbers)) wide;
  if (std::any_of(spoilt.begin(), spoilt.end(), [](Flag flag) { return flag.is_set; })) {
    together(comm, [&] {
      for (std::size_t i = 0; i < fronts.size(); ++i) {
        if (spoilt[i].is_set) numbers.push_back(i), fronts[i] = {};
      }
      wide = widen<T>(words, packet, numbers);
    });
    add_words_across(wide, comm);
  }
  together(comm, [&] {
    repack(words, packet, fronts, numbers, wide);
    share.stage(words);
  });
}

template <class T>
void merge_compact(const RankShare& share, const Packet& packet, MPI_Comm comm) {
  using Sum = Words<T, DigitCells<T>::compact_stride>;
  std::vector<std::uint64_t> words;
  std::vector<Sum> sums;
  together(comm, [&] {
    words = share.pack();
    sums = items_at<Sum>(&words[packet.front_at(0)], packet.sums);
  });
  add_words_across(sums, comm);
  std::memcpy(&words[packet.front_at(0)], sums.data(), sums.size() * sizeof sums[0]);
  together(comm, [&] { share.stage(words); });
}

}  // namespace

template <class T>
void merge_packets(const RankShare& share, const Packet& packet, const Shape& shape,
                   MPI_Comm comm) {
  Agreement own{{packet.tag, packet.largest}, false};
  std::copy_n(shape.extent, shape.rank, own.form.begin() + 2);
  if (sum_across(own, comm).differs)
    refuse(function, "the ranks' ExactScatters differ in their type, extents or largest magnitude");
  if (packet.sums == 0) return together(comm, share.pack);
  packet.largest == 0 ? merge_levels<T>(share, packet, comm)
                      : merge_compact<T>(share, packet, comm);
}

template void merge_packets<float>(const RankShare&, const Packet&, const Shape&, MPI_Comm);
template void merge_packets<double>(const RankShare&, const Packet&, const Shape&, MPI_Comm);

}  // namespace ReduceX::Impl::Mpi
