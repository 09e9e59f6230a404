#pragma once

#include "support/Matrices.hpp"

namespace Testing {

template <class T>
struct ScanInput {
  std::string name;
  std::vector<T> terms;
  std::vector<T> prefixes;  ///< One more than the terms, from that of none.

  ScanInput(std::string label, std::vector<T> values)
      : name(std::move(label)), terms(std::move(values)), prefixes(reference_prefixes(terms)) {}

  /// Only the first `count` terms.
  ScanInput head(std::size_t count) const {
    ScanInput part = *this;
    part.terms.resize(count);
    part.prefixes.resize(count + 1);
    return part;
  }
  std::vector<T> inclusive() const { return {prefixes.begin() + 1, prefixes.end()}; }
  std::vector<T> exclusive() const { return {prefixes.begin(), prefixes.end() - 1}; }
};

/// `count` terms, at least 8, of each kind that takes a scan another way, or of the named `kinds`.
template <class T>
std::vector<ScanInput<T>> scan_inputs(std::size_t count,
                                      const std::vector<std::string>& kinds = {});

/// The hard inputs of sums, as scans: every `step`th of those with at most `longest` terms.
template <class T>
std::vector<ScanInput<T>> hard_scans(std::size_t longest, std::size_t step = 1);

/// Offsets from `first` on, for segments of these lengths.
std::vector<int> offsets_of(const std::vector<int>& lengths, int first = 0);

template <class T>
std::vector<T> reference_segments(const std::vector<int>& offsets, const std::vector<T>& terms);

}  // namespace Testing
