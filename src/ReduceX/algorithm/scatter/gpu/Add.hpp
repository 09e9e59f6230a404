#pragma once

// The part of adding to a GPU's cells that is inlined into a user's kernel.

#include <ReduceX/algorithm/scatter/gpu/Levels.hpp>
#include <ReduceX/collective/WarpRuns.hpp>

namespace ReduceX::Impl::Gpu {

/// Adds each term to a level of its sum, and leaves what that has lost. All atomics are under way
/// before an answer is needed.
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

/// Adds terms that are not huge to `Count` neighbouring sums, as far as all levels but the last go.
/// `words` is that of `cells`, as a pointer that the compiler knows to be global.
template <class Device, class T, unsigned Count>
REDUCEX_IMPL_DEVICE void add_terms(Levels<T>& cells, std::uint64_t* words, std::uint64_t sum,
                                   Strict (&terms)[Count]) {
  constexpr unsigned last = Levels<T>::last;
  const auto leaders = Gpu::find_runs<Device>(words + sum);
  std::uint64_t sums[Count], offsets[Count];
  Strict small[Count] = {};
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k) {
    sums[k] = sum + k;
    if (leaders == 0) continue;
    FewDoubles<int{last}> run{{terms[k]}};
    Gpu::sum_runs<Device>(leaders, run);
    terms[k] = run.level[0], small[k] = last == 2 ? run.level[last - 1] : Strict{};
  }
  if constexpr (Count > 1) {
    if (cells.layout.column_step != 1) {
      cells.notes.usage.raise(Usage::has_rows);
    } else if (leaders == 0) {
      Gpu::trade_rows<Device>(words, sums, terms);
    }
  }
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k) offsets[k] = cells.offset(sums[k]);
  const std::uint64_t second = cells.layout.offset[1];
  Gpu::add_to_level<Device>(words, offsets, terms);
  if constexpr (last == 2) {
    REDUCEX_IMPL_UNROLL
    for (unsigned k = 0; k < Count && leaders != 0; ++k) small[k] = two_sum(terms[k], small[k]);
    Gpu::add_to_level<Device>(words + second, offsets, terms);
  }
  REDUCEX_IMPL_UNROLL
  for (unsigned k = 0; k < Count; ++k) {
    REDUCEX_IMPL_NO_UNROLL
    for (; REDUCEX_IMPL_UNLIKELY(!Binary64::is_zero(terms[k].bits() | small[k].bits()));
         terms[k] = small[k], small[k] = {})
      cells.add_double(sums[k], terms[k].bits(), last);
  }
}

}  // namespace ReduceX::Impl::Gpu
