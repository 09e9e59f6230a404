#pragma once

#include <fstream>
#include <optional>

#include "../log/Log.hpp"

namespace ReduceX::Trace {

/// One log, a step at a time. Bad input throws std::runtime_error with the file, line and cause.
class Reader {
 public:
  explicit Reader(std::string path);

  const std::string& path() const { return m_path; }
  const Header& header() const { return m_header; }

  /// The step at which the reader stands, or nothing where the log is cut off.
  const std::optional<Step>& step() const { return m_step; }
  /// Goes to the next step. If `twin` has just read the same line, it is not parsed again.
  void advance(const Reader* twin = nullptr);

 private:
  bool read_line();
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string m_path, m_line;
  std::ifstream m_file;
  std::uint64_t m_line_number = 0;
  Header m_header;
  std::optional<Step> m_step;
};

}  // namespace ReduceX::Trace
