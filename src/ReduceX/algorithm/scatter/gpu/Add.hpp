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

/// The first lane of each run adds the run's sum. Returns what is left for the last level.
template <class Device, class T>
REDUCEX_IMPL_DEVICE_CALL FewDoubles<2> add_runs(const Levels<T>& cells, std::uint64_t* words,
                                                std::uint64_t sum, Strict term,
                                                typename Device::Mask leaders) {
  constexpr int last = Levels<T>::last;
  const std::uint64_t offset[] = {cells.offset(sum)};
  const auto run = Gpu::sum_runs<Device>(leaders, FewDoubles<last>{{term}});
  Strict left[] = {run.level[0]};
  Gpu::add_to_level<Device>(words, offset, left);
  if constexpr (last == 1) return {{left[0]}};
  const Strict small = two_sum(left[0], run.level[last - 1]);
  Gpu::add_to_level<Device>(words + cells.layout.offset[1], offset, left);
  return {{left[0], small}};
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
      cells.layout.column_step != 1 ? cells.notes.usage.raise(Usage::has_rows)
                                    : Gpu::trade_rows<Device>(words, sums, terms);
    }
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count; ++k) offsets[k] = cells.offset(sums[k]);
    Gpu::add_to_level<Device>(words, offsets, terms);
    if (last == 2) Gpu::add_to_level<Device>(words + cells.layout.offset[1], offsets, terms);
    for (const Strict term : terms) left |= term.bits();
    if (!REDUCEX_IMPL_UNLIKELY(!Binary64::is_zero(left))) return;
  }
  REDUCEX_IMPL_NO_UNROLL
  for (unsigned k = 0; k < Count; ++k, Impl::shift_out(sums)) {
    FewDoubles<2> rest{{Impl::shift_out(terms)}};
    if (leaders != 0) rest = Gpu::add_runs<Device>(cells, words, sums[0], rest.level[0], leaders);
    REDUCEX_IMPL_NO_UNROLL
    while (!Binary64::is_zero(rest.level[0].bits() | rest.level[1].bits()))
      cells.add_double(sums[0], Impl::shift_out(rest.level).bits(), is_plain ? last : 0);
  }
}

}  // namespace ReduceX::Impl::Gpu
