#include "Reader.hpp"

#include <cerrno>
#include <system_error>

namespace ReduceX::Trace {

Reader::Reader(std::string path) : m_path(std::move(path)), m_file(m_path, std::ios::binary) {
  if (!m_file) refuse("cannot be opened: " + std::generic_category().message(errno));
  if (!read_line()) refuse("is empty, so the tool has not written it");
  try {
    m_header = parse_header(m_line);
  } catch (const std::runtime_error& error) {
    refuse(std::string("does not begin as a log that can be read: ") + error.what());
  }
  advance();
}

void Reader::advance(const Reader* twin) {
  m_step.reset();
  if (!read_line()) return;
  try {
    m_step = twin != nullptr && twin->m_step && twin->m_line == m_line ? *twin->m_step
                                                                       : parse_step(m_line);
  } catch (const std::runtime_error& error) {
    // A crash can leave a last line without its end.
    if (m_file.eof()) return;
    refuse("is damaged at line " + std::to_string(m_line_number) + ": " + error.what());
  }
  if (m_step->kind == Kind::end && read_line())
    refuse("goes on after its end, at line " + std::to_string(m_line_number));
}

bool Reader::read_line() {
  while (std::getline(m_file, m_line)) {
    ++m_line_number;
    if (m_line.find_first_not_of(" \t\r") != std::string::npos) return true;
  }
  if (m_file.bad()) refuse("cannot be read: " + std::generic_category().message(errno));
  return false;
}

void Reader::refuse(const std::string& cause) const {
  throw std::runtime_error(m_path + " " + cause);
}

}  // namespace ReduceX::Trace
