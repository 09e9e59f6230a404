#pragma once

#include <fstream>
#include <optional>
#include <set>

#include "../log/Log.hpp"

namespace ReduceX::Trace {

/// What must be known of a whole log before its first step is compared.
struct Survey {
  std::set<std::string> unrounded;  ///< The labels of Views that come to hold unrounded sums.
  bool has_gpu = false, has_end = false;
};

/// One log, a step at a time. Bad input throws std::runtime_error with the file, line and cause.
class Reader {
 public:
  explicit Reader(std::string path);

  const std::string& path() const { return m_path; }
  const Header& header() const { return m_header; }

  const Survey& survey() const { return m_survey; }

  /// The step at which the reader stands, or nothing where the log is cut off.
  const std::optional<Step>& step() const { return m_step; }
  /// Goes to the next step. If `twin` has just read the same line, it is not parsed again.
  void advance(const Reader* twin = nullptr);

 private:
  bool read_line();
  void take_survey();
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string m_path, m_line;
  std::ifstream m_file;
  std::uint64_t m_line_number = 0;
  Header m_header;
  Survey m_survey;
  std::optional<Step> m_step;
};

}  // namespace ReduceX::Trace
