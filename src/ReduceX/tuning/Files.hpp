#pragma once

#include <string>

namespace ReduceX::Impl {

// `where` begins a message. Failures of the system throw std::runtime_error.

/// Throws std::invalid_argument for a file of more than `max_bytes`.
std::string read_file(const std::string& path, std::size_t max_bytes, const std::string& where);

/// A reader, or a crash, sees the whole old file or the whole new one.
void write_atomically(const std::string& path, const std::string& text, const std::string& where);

/// Keeps other processes that ask for it out of a folder, while it lives. It proves that files can
/// be made there.
class FolderLock {
 public:
  FolderLock(const std::string& folder, const std::string& where);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int m_descriptor;
};

}  // namespace ReduceX::Impl
