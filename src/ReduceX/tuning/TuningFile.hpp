#pragma once

// The tuning file's format, which docs/file-formats.md describes.

#include <ReduceX/tuning/Hints.hpp>
#include <string>
#include <vector>

namespace ReduceX::Impl {

inline constexpr int tuning_format_version = 2;
inline constexpr std::size_t max_tuning_file_bytes = std::size_t{4} << 20;
inline constexpr std::uint64_t max_length = (std::uint64_t{1} << 63) - 1;

/// Hints for the kernels that meet all of an entry's conditions.
struct TuningEntry {
  std::string device;
  std::optional<std::string> label;
  std::optional<Kind> kind;  ///< If absent, any reduction.
  std::optional<int> rank;
  std::optional<std::size_t> value_bytes;
  std::uint64_t min_size = 0;
  std::uint64_t max_size = max_length;
  Hints hints;
};

struct TuningFile {
  bool allow_atomic_finishes = false;
  bool allow_polling = false;
  std::vector<TuningEntry> entries;
};

/// Throws std::runtime_error if the file cannot be read, and std::invalid_argument for its content.
/// `caller` begins the message.
TuningFile read_tuning_file(const std::string& path, const std::string& caller);
void write_tuning_file(const std::string& path, const TuningFile& file);

}  // namespace ReduceX::Impl
