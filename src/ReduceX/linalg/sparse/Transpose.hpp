#pragma once

// A counting sort of the entries by column. Atomics decide their order within a new row, which no
// result depends on.

#include <Kokkos_Core.hpp>
#include <ReduceX/Errors.hpp>
#include <ReduceX/kokkos/Unseen.hpp>
#include <ReduceX/linalg/sparse/Problem.hpp>

namespace ReduceX::Impl::Sparse {

/// Each index of a kernel takes `run` entries, so long rows are shared.
template <class T>
struct EntryRuns {
  Matrix<T> from;
  std::uint64_t run;
  /// `next[j]` counts column j's entries, then is where its next one goes, and ends where it ends.
  std::uint64_t* next;

  KOKKOS_FUNCTION std::uint64_t begin(std::uint64_t i) const {
    const std::uint64_t first = from.offsets[0] + i * run;
    return first < from.offsets[from.rows] ? first : from.offsets[from.rows];
  }
};

template <class T>
struct CountColumns {
  EntryRuns<T> runs;

  KOKKOS_FUNCTION void operator()(std::uint64_t i, int& outside) const {
    for (std::uint64_t k = runs.begin(i), end = runs.begin(i + 1); k < end; ++k) {
      if (const std::uint64_t column = runs.from.column_of[k]; column < runs.from.columns) {
        Kokkos::atomic_add(runs.next + column, std::uint64_t{1});
      } else {
        outside = 1;
      }
    }
  }
};

struct PlaceColumns {
  std::uint64_t* next;

  KOKKOS_FUNCTION void operator()(std::uint64_t j, std::uint64_t& before, bool final) const {
    const std::uint64_t count = next[j];
    if (final) next[j] = before;
    before += count;
  }
};

template <class T>
struct FillColumns {
  EntryRuns<T> runs;
  void* rows;
  bool wide_rows;
  T* values;

  KOKKOS_FUNCTION void operator()(std::uint64_t i) const {
    const Matrix<T>& from = runs.from;
    const std::uint64_t first = runs.begin(i);
    std::uint64_t row = 0;
    for (std::uint64_t past = from.rows; row + 1 < past;) {
      const std::uint64_t middle = (row + past) / 2;
      (from.offsets[middle] <= first ? row : past) = middle;
    }
    for (std::uint64_t k = first, end = runs.begin(i + 1); k < end; ++k) {
      while (from.offsets[row + 1] <= k) ++row;
      const auto place = Kokkos::atomic_fetch_add(runs.next + from.column_of[k], std::uint64_t{1});
      values[place] = from.values[k];
      if (wide_rows) {
        static_cast<std::uint64_t*>(rows)[place] = row;
      } else {
        static_cast<std::uint32_t*>(rows)[place] = static_cast<std::uint32_t>(row);
      }
    }
  }
};

/// Owns a matrix's transpose.
template <class Space, class T>
class Transpose {
 public:
  /// Throws std::invalid_argument if an entry lies outside the matrix.
  Transpose(const Space& space, const Matrix<T>& from, std::uint64_t run) {
    using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint64_t>>;
    const std::string label = spmv_name + std::string(" transpose");
    const bool wide = from.rows > std::numeric_limits<std::uint32_t>::max();
    const auto unset = Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label);
    m_offsets = Unseen::zeros<decltype(m_offsets)>(space, label, from.columns + 1);
    m_rows = decltype(m_rows)(unset, wide ? from.entries : (from.entries + 1) / 2);
    m_values = decltype(m_values)(unset, from.entries);
    matrix = {from.columns,          from.rows,      from.entries, {m_offsets.data(), true},
              {m_rows.data(), wide}, m_values.data()};
    if (from.rows == 0) return;

    const EntryRuns<T> runs{from, run, m_offsets.data() + 1};
    const Range each_run(space, 0, (from.entries + run - 1) / run);
    int outside = 0;
    Unseen::reduce(each_run, CountColumns<T>{runs}, Kokkos::Max<int, Kokkos::HostSpace>(outside));
    if (outside == 1)
      refuse(spmv_name, "the matrix has an entry whose column is negative or not below numCols()");
    Unseen::scan(Range(space, 0, from.columns), PlaceColumns{runs.next});
    Unseen::loop(each_run, FillColumns<T>{runs, m_rows.data(), wide, m_values.data()});
  }

  Matrix<T> matrix{};

 private:
  Kokkos::View<std::uint64_t*, typename Space::memory_space> m_offsets, m_rows;
  Kokkos::View<T*, typename Space::memory_space> m_values;
};

}  // namespace ReduceX::Impl::Sparse
