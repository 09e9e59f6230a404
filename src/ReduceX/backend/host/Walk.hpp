#pragma once

#include <ReduceX/call/Domain.hpp>
#include <limits>

namespace ReduceX::Impl::Host {

/// Calls `body(k, domain.arguments(...))` for `count` points, with k from 0, and moves `point` on.
template <class Domain, class Body>
REDUCEX_IMPL_INLINED inline void walk(const Domain& domain, typename Domain::Point& point,
                                      std::size_t count, const Body& body) {
  using Index = typename Domain::Index;
  for (std::size_t done = 0; done < count;) {
    std::size_t run = count - done;
    if (Domain::rank > 1 && run > domain.extent[0] - point.offset[0]) {
      run = domain.extent[0] - point.offset[0];
    }
    const Index first = domain.index(point, 0);
    // Most functors narrow their index to int. Only from an int counter can the compiler tell that
    // this never wraps, which it must know to vectorise.
    constexpr auto int_max = static_cast<std::uint64_t>(std::numeric_limits<int>::max());
    if (const auto start = static_cast<std::uint64_t>(first);
        start <= int_max && run <= int_max - start) {
      const auto end = static_cast<int>(start + run);
      std::size_t k = done;
#ifndef __NVCC__
#pragma GCC unroll 4
#endif
      for (auto i = static_cast<int>(start); i < end; ++i)
        body(k++, domain.arguments(point, static_cast<Index>(i)));
    } else {
      for (std::size_t k = 0; k < run; ++k)
        body(done + k, domain.arguments(point, static_cast<Index>(start + k)));
    }

    domain.advance(point, {{static_cast<typename Domain::Offset>(run)}});
    done += run;
  }
}

}  // namespace ReduceX::Impl::Host
