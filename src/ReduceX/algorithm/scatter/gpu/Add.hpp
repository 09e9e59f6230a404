#pragma once

// The part of adding to a GPU's cells that is inlined into a user's kernel.

#include <ReduceX/algorithm/scatter/gpu/Levels.hpp>
#include <ReduceX/collective/WarpRuns.hpp>

namespace ReduceX::Impl::Gpu {

/// Adds each term to a level of its sum, and leaves what that has lost. The atomics overlap.
template <class Device, unsigned Count>
REDUCEX_IMPL_DEVICE void add_to_level(std::uint64_t* level, const std::uint64_t (&offsets)[Count],
                                      Strict (&terms)[Count]) {
  Strict old[Count] = {};
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k) {
    if (!terms[k].is_zero())
      old[k] =
          Strict::of(Device::add(reinterpret_cast<double*>(level + offsets[k]), terms[k].value));
  }
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k)
    terms[k] = Binary64::is_special(old[k].bits())
                   ? Strict{}
                   : lost_by_sum(old[k], terms[k], old[k] + terms[k]);
}

/// Adds one term from `level` on, or with `leaders`, each run of lanes adds its sum. This is the
/// only call in a user's kernel, which needs its registers on top of its own. In line it would take
/// fewer, but the user's loops would no longer unroll, and their lanes would drift apart.
template <class Device, class T>
REDUCEX_IMPL_DEVICE_CALL void add_slowly(Levels<T>& cells, std::uint64_t sum, Strict term,
                                         unsigned level, typename Device::Mask leaders) {
  constexpr int last = Levels<T>::last;
  Strict small{};
  if (leaders != 0) {
    const auto run = Gpu::sum_runs<Device>(leaders, FewDoubles<last>{{term}});
    Strict left[] = {run.level[0]};
    Gpu::add_to_level<Device>(Impl::in_global(cells.words), {cells.offset(sum)}, left);
    if (last == 2) small = two_sum(left[0], run.level[last - 1]);
    term = left[0], level = 1;
  }
  REDUCEX_IMPL_NO_UNROLL
  for (; !Binary64::is_zero(term.bits() | small.bits()); term = small, small = {}, level = last)
    cells.add_from(level, sum, term.bits());
}

/// Adds terms to `Count` neighbouring sums. All levels but the last are added here, and the rest
/// waits behind one branch. `words` is that of `cells`, which the compiler then knows to be global.
template <class Device, class T, unsigned Count>
REDUCEX_IMPL_DEVICE void add_terms(Levels<T>& cells, std::uint64_t* words, std::uint64_t sum,
                                   Strict (&terms)[Count]) {
  constexpr unsigned last = Levels<T>::last;
  bool is_plain = !gpu_flushes_doubles();
  std::uint64_t sums[Count], offsets[Count], left = 0;
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k)
    sums[k] = sum + k, is_plain &= Binary64::exponent(terms[k].bits()) < Bound::huge;
  typename Device::Mask leaders = 0;
  if (is_plain) leaders = Gpu::find_runs<Device>(words + sum);
  if (is_plain && leaders == 0) {
    if constexpr (Count > 1) {
      cells.layout.column_step == 1
          ? Gpu::trade_rows<Device>(words, sums, terms)
          : cells.notes.usage.sample(sum, Gpu::lies_apart<Device>(sum >> cells.numbering.bits));
    }
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) offsets[k] = cells.offset(sums[k]);
    Gpu::add_to_level<Device>(words, offsets, terms);
    if (last == 2) Gpu::add_to_level<Device>(words + cells.layout.offset[1], offsets, terms);
    for (const Strict term : terms) left |= term.bits();
    if (!REDUCEX_IMPL_UNLIKELY(!Binary64::is_zero(left))) return;
  }
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned k = 0; k < Count; ++k)
    Gpu::add_slowly<Device>(cells, Impl::shift_out(sums), Impl::shift_out(terms),
                            is_plain ? last : 0, leaders);
}

}  // namespace ReduceX::Impl::Gpu
