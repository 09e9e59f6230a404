#pragma once

#include <ReduceX/backend/host/Processor.hpp>

#include "Words.hpp"

namespace ReduceX::Impl::Host {

/// Adds words `first` to `end` of `data`. Returns whether `envelope` holds any of them.
template <InstructionSet Set, class Sums>
bool add_words(const unsigned char* data, std::uint64_t first, std::uint64_t end,
               Trace::Addresses envelope, Sums& sums);

}  // namespace ReduceX::Impl::Host
