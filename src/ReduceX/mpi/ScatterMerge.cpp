#include <ReduceX/mpi/Handles.hpp>
#include <ReduceX/mpi/ScatterMerge.hpp>
#include <algorithm>
#include <array>

namespace ReduceX::Impl::Mpi {

namespace {

constexpr const char* function = "ReduceX::Mpi::allreduce";

/// A sum's levels, which are spoilt if they would not hold it, and its Bound.
template <class T>
struct Front {
  FewDoubles<Contents<T>::levels> levels;
  Strict dropped;

  void operator+=(const Front& other) {
    const Host::DefaultArithmetic arithmetic;
    levels.add(other.levels), dropped = dropped + other.dropped;
  }
};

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
  const int rank = Extremes<int>::of(function, own ? rank_in(function, comm) : -1, comm).most;
  if (own) std::rethrow_exception(own);
  if (rank >= 0) {
    refuse<std::runtime_error>(function, "the ExactScatter of rank ", rank,
                               " cannot be merged; that rank's error says why");
  }
}

template <class T>
Contents<T> contents_of(const Packet<T>& packet, std::uint64_t i) {
  Contents<T> contents;
  packet.get(i, contents);
  return contents;
}

}  // namespace

// It adds the levels first. The sums that those cannot hold are then added as accumulators.
template <class T>
void merge_packets(const RankShare& share, Packet<T> packet, const Shape& shape, MPI_Comm comm) {
  std::array<std::uint64_t, 1 + Shape::max_rank> form{packet.tag()};
  std::copy_n(shape.extent, shape.rank, form.begin() + 1);
  if (const auto all = Extremes<decltype(form)>::of(function, form, comm); all.least != all.most)
    refuse(function, "the ranks' ExactScatters differ in their type or extents");
  if (packet.sums == 0) return together(comm, share.pack);

  std::vector<std::uint64_t> own_words, words;
  std::vector<Front<T>> fronts;
  std::vector<Flag> spoilt;
  together(comm, [&] {
    own_words = share.pack(), fronts.resize(packet.sums), spoilt.resize(packet.sums);
    packet.words = own_words.data(), packet.size = own_words.size();
    for (std::uint64_t i = 0; i < packet.sums; ++i) {
      const Contents<T> contents = contents_of(packet, i);
      fronts[i] = {contents.front, Strict::from_bits(contents.dropped)};
      if (contents.rest.high() != 0 || contents.rest.specials() != 0) fronts[i].levels.spoil();
    }
  });
  // Ranks may add in different orders, and so not all see a sum spoilt.
  add_across(function, fronts.data(), fronts.size(), comm);
  for (std::uint64_t i = 0; i < packet.sums; ++i) spoilt[i] = {fronts[i].levels.is_spoilt()};
  add_across(function, spoilt.data(), spoilt.size(), comm);

  std::vector<Superaccumulator<T>> wide;
  if (std::any_of(spoilt.begin(), spoilt.end(), [](Flag flag) { return flag.is_set; })) {
    together(comm, [&] {
      for (std::uint64_t i = 0; i < packet.sums; ++i) {
        if (spoilt[i].is_set) Sums::of(wide.emplace_back(), 0).add(contents_of(packet, i).gather());
      }
    });
    add_across(function, wide.data(), wide.size(), comm);
  }
  together(comm, [&] {
    const auto bounded = std::count_if(fronts.begin(), fronts.end(), [](const Front<T>& front) {
      return !front.dropped.is_zero();
    });
    words.assign(packet.words, packet.words + packet.header_words);
    words.resize(packet.records_at() + wide.size() * (2 + FixedFormat<T>::words) +
                 2 * static_cast<std::size_t>(bounded));
    packet.words = words.data(), packet.size = words.size(), words[packet.records_word] = 0;
    for (std::uint64_t i = 0, next = 0; i < packet.sums; ++i) {
      Contents<T> sum;
      spoilt[i].is_set ? Sums::of(wide[next++], 0).add_to(sum.rest)
                       : void(sum.front = fronts[i].levels);
      sum.dropped = fronts[i].dropped.bits();
      if (sum.has_outgrown())
        throw_faults({FaultNotes::bit(Fault::sum_too_large), {}}, {function, "cell", 0});
      packet.put(i, sum);
    }
  });
  try {
    together(comm, [&] { share.store(words); });
  } catch (...) {
    share.store(own_words);
    throw;
  }
}

template void merge_packets(const RankShare&, Packet<float>, const Shape&, MPI_Comm);
template void merge_packets(const RankShare&, Packet<double>, const Shape&, MPI_Comm);

}  // namespace ReduceX::Impl::Mpi
