#pragma once

#include <ReduceX/algorithm/scatter/gpu/Add.hpp>
#include <ReduceX/algorithm/scatter/host/ThreadCells.hpp>

namespace ReduceX::Impl {

/// What kernels tell the host, which reads it without waiting for them.
struct Report {
  Notes held;  ///< Those of the first drain that met a fault.
  Usage last;  ///< Of the last step.
  int strayed;
};

/// The longest row that is added in one piece.
inline constexpr unsigned max_row = 8;

/// What a kernel knows of a scatter's cells. It owns nothing.
template <class T, class Memory>
struct Cells {
  using Fixed = FixedFormat<T>;
  static constexpr bool on_host = std::is_same_v<Memory, Kokkos::HostSpace>;
  /// Device code never gets as far as a host's cells, and so need not be compiled for them.
  using Kind = std::conditional_t<on_host && !in_device_code, Host::ThreadCells<T>, Levels<T>>;

  CellsBase* base = nullptr;
  std::uint64_t* words = nullptr;  ///< A GPU's.
  Report* report = nullptr;
  std::uint64_t size = 0, flat_step = 1;
  unsigned components = 1;

  KOKKOS_FORCEINLINE_FUNCTION Kind& all() const { return static_cast<Kind&>(*base); }
  KOKKOS_FORCEINLINE_FUNCTION FaultNotes& faults() const {
    if (base == nullptr) Kokkos::abort("ReduceX::ExactScatter: used before it was given cells");
    return base->notes.faults;
  }

  /// Whether the caller can reach the cells, as a host cannot a GPU's. If not, that is noted.
  KOKKOS_FORCEINLINE_FUNCTION bool admits() const {
    using Here =
        std::conditional_t<in_device_code, Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>;
    if (Kokkos::SpaceAccessibility<Here, Memory>::accessible) return true;
    if (report != nullptr) *static_cast<volatile int*>(&report->strayed) = 1;
    return false;
  }

  /// Replaces a cell's number by that of its first sum, or notes that there is none.
  KOKKOS_FORCEINLINE_FUNCTION bool find(std::uint64_t& cell) const {
    if (REDUCEX_IMPL_UNLIKELY(cell >= size))
      return faults().note(Fault::cell_out_of_range, cell), false;
    cell = flat_step != 0 ? cell * flat_step : base->sum_of(cell);
    return true;
  }

  /// Adds the bits of `Count` doubles to sums that are `step` apart, which on a GPU is 1 for a row.
  template <unsigned Count>
  KOKKOS_FORCEINLINE_FUNCTION void add_terms(std::uint64_t sum, [[maybe_unused]] std::uint64_t step,
                                             Strict (&terms)[Count]) const {
    if constexpr (on_host && !in_device_code) {
      all().add_terms(sum, step, terms);
    } else {
#if REDUCEX_IMPL_DEVICE_PASS && defined(REDUCEX_IMPL_HAS_GPU)
      Gpu::add_terms<Gpu::VendorDevice>(all(), words, sum, terms);
#else
      for (const Strict term : terms) all().add_double(sum++, term.bits());
#endif
    }
  }

  /// One sum, for `ThreadSum::add_to`.
  struct Sum {
    Kind& cells;
    std::uint64_t sum;
    bool subtract;

    KOKKOS_FORCEINLINE_FUNCTION void add(Piece piece) const {
      add_piece(cells, sum, {piece.negative != subtract, piece.magnitude, piece.position});
    }
    KOKKOS_FORCEINLINE_FUNCTION void add_specials(unsigned kinds) const {
      if (REDUCEX_IMPL_UNLIKELY(kinds != 0))
        cells.add_double(sum, Binary64::special_sum(subtract ? negated_specials(kinds) : kinds));
    }
  };

  KOKKOS_FUNCTION void add(std::uint64_t sum, const Contents<T>& more) const {
    if (more.has_outgrown()) return faults().note(Fault::sum_too_large);
    for (const Strict level : more.front.level) {
      if (!level.is_zero()) all().add_double(sum, level.bits());
    }
    more.rest.add_to(Sum{all(), sum, false});
    if (more.dropped == 0) return;
    base->notes.usage.raise(Usage::has_inherited);
    // An infinite bound allows only so much for the finite ones that it has swallowed.
    const bool is_vast = Bound::of(more.dropped) != more.dropped;
    all().add_rest(sum, Piece{}, is_vast ? Binary64::quiet_nan : more.dropped);
  }

  /// Adds a cell that nobody is changing, which may be the same one. With `moves`, it clears that.
  KOKKOS_FUNCTION void add_cell(std::uint64_t to, const Cells& source, std::uint64_t from,
                                bool moves = false) const {
    if (from >= source.size) return faults().note(Fault::cell_out_of_range, from);
    if (!find(to) || !source.find(from) || (moves && to == from)) return;
    for (unsigned c = 0; c < components; ++c) {
      Contents<T> contents;
      source.all().read(from + c, contents, /*exports=*/true);
      add(to + c, contents);
      if (moves) source.all().clear(from + c, 1, /*ends_step=*/false);
    }
  }

 private:
  REDUCEX_IMPL_OUT_OF_LINE static void add_piece(Kind& cells, std::uint64_t sum, Piece piece) {
    while (piece.magnitude != 0) {
      const int spare = bit_width(piece.magnitude) - Binary64::precision,
                cut = spare < 0 ? 0 : spare;
      const std::uint64_t leading = piece.magnitude >> cut << cut;
      const std::uint64_t term = double_bits(
          piece.negative, leading, static_cast<int>(piece.position) + Fixed::unit_exponent);
      if (Binary64::is_special(term)) return cells.add_rest(sum, piece, term);
      cells.add_double(sum, term);
      piece.magnitude -= leading;
    }
  }
};

}  // namespace ReduceX::Impl
