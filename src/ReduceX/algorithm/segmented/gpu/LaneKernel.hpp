#pragma once

#include <ReduceX/algorithm/segmented/gpu/Backlog.hpp>
#include <ReduceX/algorithm/segmented/gpu/LaneSum.hpp>
#include <ReduceX/backend/gpu/Launcher.hpp>

namespace ReduceX::Impl::Segmented {

/// Each segment goes to 2^`log_lanes` neighbouring threads of a warp. They leave it to the backlog
/// if it is too long for them, or their estimate proves nothing. Blocks are whole warps.
template <class Device, class Problem>
struct LaneKernel {
  using T = typename Problem::Fixed::Scalar;

  template <class Argument>
  REDUCEX_IMPL_DEVICE static void run(const Argument& argument, const Backlog& backlog,
                                      const unsigned& log_lanes) {
    const Problem& problem = Gpu::unstage(argument);
    const Segments segments = problem.segments();
    const unsigned lanes = 1U << log_lanes;
    const bool is_first = (Device::thread() & (lanes - 1)) == 0;
    const std::uint64_t longest =
        64 * lanes > Backlog::short_length ? 64 * lanes : Backlog::short_length;
    const std::uint64_t a_block = Device::threads() >> log_lanes;
    REDUCEX_IMPL_NO_UNROLL
    for (std::uint64_t first = Device::block() * a_block; first < segments.count;
         first += Device::blocks() * a_block) {
      const std::uint64_t s = first + (Device::thread() >> log_lanes);
      bool exists = s < segments.count;
      const std::uint64_t begin = exists ? segments.offsets[s] : 0,
                          end = exists ? segments.offsets[s + 1] : 0;
      if (REDUCEX_IMPL_UNLIKELY(exists && !segments.admits(begin, end))) {
        if (is_first)
          Problem::is_checked ? backlog.note_misfit<Device>(s)
                              : problem.store(s, bit_cast<T>(+FloatFormat<T>::quiet_nan));
        exists = false;
      }
      const bool fits = exists && end - begin <= longest;
      T sum;
      const bool proven =
          try_sum(problem, begin, fits ? static_cast<unsigned>(end - begin) : 0, lanes, sum);
      if (!is_first || !exists) continue;
      if (fits && proven) {
        problem.store(s, sum);
      } else {
        backlog.add<Device>(s, end - begin);
      }
    }
  }

 private:
  REDUCEX_IMPL_DEVICE static bool try_sum(const Problem& problem, std::uint64_t begin,
                                          unsigned length, unsigned lanes, T& result) {
    if constexpr (Problem::can_reread) {
      const auto group = Gpu::Lanes<Device>::of(Device::thread(), lanes);
      typename Problem::Fixed::Term terms[terms_in_flight<typename Problem::Fixed>];
      TermEstimate sum{};
      REDUCEX_IMPL_NO_UNROLL
      for (unsigned i = group.rank(); i < length;
           i += terms_in_flight<typename Problem::Fixed> * lanes) {
        Segmented::read_terms(problem, begin + i, lanes, length - i, terms, Ignore{});
        REDUCEX_IMPL_UNROLL
        for (const auto term : terms) sum.add_term(term);
      }
      return Impl::try_round(group.reduce(sum.estimate), result);
    } else {
      result = Segmented::sum_in_lanes<Device>(problem, begin, length, lanes);
      return true;
    }
  }
};

}  // namespace ReduceX::Impl::Segmented
