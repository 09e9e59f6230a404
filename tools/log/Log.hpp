#pragma once

// What a trace log holds. It is a file of JSON lines: a Header, and then a Step on each line.
// docs/file-formats.md has the format.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ReduceX::Trace {

/// The user's filters, as they were given. Only runs with equal ones can be compared.
struct Filters {
  std::string views, skip, kernels, window;
};

struct Header {
  int rank = 0;
  int ranks = 1;  ///< 0 if the launcher does not tell.
  Filters filters;
};

/// The contents of one allocation, in four wrapping sums over its 8-byte words.
struct Digest {
  std::uint64_t fingerprint = 0;
  std::uint64_t portable = 0;  ///< The same, with pointers replaced by what they point to.
  std::uint64_t words8 = 0, words4 = 0;  ///< No order of such words changes these.
};

struct ViewState {
  std::string label;
  std::uint64_t instance = 0;  ///< Which allocation with this label it is, from 1.
  std::uint64_t bytes = 0;
  Digest digest;
};

enum class Kind { parallel_for, parallel_reduce, parallel_scan, deep_copy, free, end };

/// A point of the run at which the tool looked.
struct Step {
  Kind kind = Kind::end;
  std::string label;       ///< The kernel's, or that of the View which is copied to or freed.
  std::uint64_t call = 0;  ///< Counts this kind and label from 1. Of a `free`, it is the instance.
  std::uint64_t number = 0;  ///< How many of the program's own kernels have been launched.
  bool after_gap = false;    ///< The tool has passed over the step before this one.
  std::vector<std::string> regions{};
  std::vector<ViewState> views{};  ///< Those that have changed, or are new.
  std::vector<std::string>
      unread{};  ///< Memory spaces that the tool has just found it cannot read.
  std::vector<std::string> unrounded{};  ///< Views that ReduceX has just said hold unrounded sums.
  bool is_on_gpu = false, is_exact = false;

  bool is_kernel() const { return kind < Kind::deep_copy; }
};

const char* name_of(Kind kind);

/// Whether a label is Kokkos's or ReduceX's. What these launch and allocate for themselves can
/// differ between equal runs.
bool is_of_library(std::string_view label);

/// A label in quotes, with no control character left that could act on a terminal.
std::string in_quotes(const std::string& label);

/// A label as the log can hold it: bytes that are not UTF-8 become U+FFFD.
std::string as_text(const char* label);

/// Rank 0 writes to `path` itself.
std::string path_of_rank(const std::string& path, int rank);

std::string line_of(const Header& header);
std::string line_of(const Step& step);

// These throw std::runtime_error with the cause.
Header parse_header(const std::string& line);
Step parse_step(const std::string& line);

}  // namespace ReduceX::Trace
