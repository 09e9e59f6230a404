#pragma once

#include <string>

namespace ReduceX {

/// Replaces the loaded tuning file, the one named by REDUCEX_TUNING_FILE included. A file that
/// cannot be read throws std::runtime_error, and a faulty one std::invalid_argument; either way
/// nothing changes. Thread-safe, as are the other two.
void load_tuning(const std::string& path);

/// Writes the loaded entries and those that autotuning has settled on, atomically.
void save_tuning(const std::string& path);

/// Forgets the loaded file and all that autotuning has learnt.
void clear_tuning();

}  // namespace ReduceX
