#pragma once

// What follows from sweep.json, whose format docs/file-formats.md describes.

#include <ReduceX/tuning/TuningFile.hpp>

#include "Settings.hpp"

namespace Sweep {

inline constexpr const char* format_name = "reducex-sweep";
inline constexpr int format_version = 2;
inline constexpr const char* hint_axes[] = {"occupancy", "block_size",    "finish",
                                            "fence",     "result_memory", "wait"};

/// Throws, naming the file and the place, unless it is a sweep that this program can read.
Json read_sweep(const std::string& path);

ReduceX::Hints to_hints(const Json& hints);

/// Whether a point keeps every promise, or the settings allow it not to.
bool may_win(const Settings& settings, const std::string& kernel, const Json& hints);

/// A gain counts if it is over 1%, and over three standard errors of the two medians.
bool is_clearly_faster(const Json& point, const Json& other);

/// One row for each case: its winner's time, gains, share of the limit and code, and the points
/// that are level with it.
Json winners(const Json& sweep);
std::string winners_table(const Json& sweep);

std::string to_csv(const Json& sweep);
ReduceX::Impl::TuningFile to_tuning_file(const Json& sweep);
std::string to_html(const Json& sweep);
/// Empty, or what this build leaves out of that page and how to get it.
std::string what_report_lacks();

}  // namespace Sweep
