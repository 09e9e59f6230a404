#pragma once

#include <ReduceX/algorithm/bins/Bins.hpp>
#include <ReduceX/call/Shape.hpp>

namespace ReduceX::Impl {

inline constexpr const char* binned_function = "ReduceX::BinnedReduction";

template <class ExactBins, class View>
struct RoundBins {
  ExactBins bins;
  View results;
  KOKKOS_FUNCTION void operator()(std::uint64_t bin) const { bins.impl_round(bin, results(bin)); }
};

/// Owns the common bins of one result.
template <class Reducer, class Memory>
class BinStore {
  using Words = decltype(Bins<Reducer>::impl_bins);

 public:
  BinStore(const std::string& label, std::uint64_t count, Home<Memory> home)
      : m_subject{Caller{binned_function, label}.name(), "bin", count} {
    allocate_cells(m_subject, Words::stride * sizeof(typename Words::Word), [&] {
      m_notes = Unseen::zeros<decltype(m_notes)>(home.instance(), buffer_label("faults", label));
      m_words = Unseen::zeros<decltype(m_words)>(home.instance(), buffer_label("bins", label),
                                                 count * Words::stride);
    });
    home.instance().fence();
  }
  std::uint64_t count() const { return m_subject.count; }

  template <class Instance>
  Bins<Reducer> start(const Instance& space) const {
    Unseen::fill(space, m_words, Bins<Reducer>::impl_identity()), Unseen::fill(space, m_notes);
    return bins();
  }
  template <class Instance>
  void check(const Instance& space) const {
    throw_faults(Unseen::fetch(space, m_notes.data()), m_subject);
  }
  template <class Instance, class View>
  void finish(const Instance& space, const View& results) const {
    if constexpr (is_exact_sum<Reducer>) {
      static_assert(
          reaches_all<Instance, View>,
          "ReduceX::BinnedReduction: the policy's execution space cannot access the results");
      Unseen::loop(space, count(), RoundBins<Bins<Reducer>, View>{bins(), results});
      space.fence();
    } else {
      Unseen::copy(space, results, m_words);
    }
  }

 private:
  Bins<Reducer> bins() const {
    return {{m_words.data(), m_notes.data(), count(), Sharing::everybody}};
  }

  Subject m_subject;
  Kokkos::View<FaultNotes, Memory> m_notes;
  Kokkos::View<typename Words::Word*, Memory> m_words;
};

}  // namespace ReduceX::Impl
