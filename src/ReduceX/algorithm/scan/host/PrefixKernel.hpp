#pragma once

// The interface to a scan's vector code, which passes only plain data.

#include <ReduceX/backend/host/BatchKernel.hpp>

namespace ReduceX::Impl::Host {

/// The sum before a batch, to 106 bits or more. It is below 2^top, and a multiple of 2^bottom.
struct Start {
  double high, low;
  int top, bottom;
};

enum class PrefixOutcome {
  exact,    ///< Every prefix is stored, and `high` and `low` are now exactly the last.
  proven,   ///< Every prefix is stored.
  partial,  ///< Those that could not be proven are NaN.
  refused   ///< Nothing was done: some value is not finite, or is near the top of the range.
};

/// Stores the rounded sum through each term of a batch. It needs DefaultArithmetic.
template <InstructionSet Set, class T>
PrefixOutcome scan_in_vectors(const T* terms, std::size_t count, Start& sum, T* prefixes);

}  // namespace ReduceX::Impl::Host
