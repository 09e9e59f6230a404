#pragma once

// The folder of REDUCEX_AUTOTUNE, whose files docs/file-formats.md describes.

#include <ReduceX/tuning/Search.hpp>
#include <ReduceX/tuning/TuningFile.hpp>

namespace ReduceX::Impl {

/// Makes the folder if need be, and gives what earlier runs have learnt. Throws as a tuning file
/// does, and std::runtime_error if the folder cannot be written.
Searches open_progress(const std::string& folder);

/// Adds this run's searches to those in the folder, and writes all its files anew. Any number of
/// processes may do so at once.
void save_progress(const std::string& folder, const Searches& own, const TuningFile& loaded);

/// `file`, and an entry for each settled search that it has none for.
TuningFile with_settled(TuningFile file, const Searches& searches);

}  // namespace ReduceX::Impl
