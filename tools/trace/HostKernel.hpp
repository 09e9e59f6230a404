#pragma once

#include <ReduceX/backend/host/Processor.hpp>

#include "Words.hpp"

namespace ReduceX::Impl::Host {

struct TraceKernels {
  /// Adds words `first` to `end` of `data`. Returns whether `envelope` holds any of them.
  bool (*add_words)(const unsigned char* data, std::uint64_t first, std::uint64_t end,
                    Trace::Addresses envelope, Trace::WordSums& sums);
};
REDUCEX_IMPL_DECLARE_VARIANTS(TraceKernels);

}  // namespace ReduceX::Impl::Host
