#include "Reader.hpp"

#include <cerrno>
#include <system_error>

#include "../log/Patterns.hpp"

namespace ReduceX::Trace {

Reader::Reader(std::string path) : m_path(std::move(path)), m_file(m_path, std::ios::binary) {
  if (!m_file) refuse("cannot be opened: " + std::generic_category().message(errno));
  if (!read_line()) refuse("is empty, so the tool has not written it");
  try {
    m_header = parse_header(m_line);
  } catch (const std::runtime_error& error) {
    refuse(std::string("does not begin as a log that can be read: ") + error.what());
  }
  take_survey();
  advance();
}

// Few lines need to be parsed for this. One that is damaged is refused when its turn comes.
void Reader::take_survey() {
  const auto [place, number] = std::pair(m_file.tellg(), m_line_number);
  if (m_file.eof()) return;
  if (place < 0) refuse("is no file, and a log must be read twice");
  while (read_line()) {
    const auto has = [&](const char* word) { return m_line.find(word) != std::string::npos; };
    if (!has("\"unrounded\"") && !has("\"end\"") && (m_survey.has_gpu || !has("\"gpu\""))) continue;
    try {
      const Step step = parse_step(m_line);
      for (const std::string& label : step.unrounded) m_survey.unrounded.insert(unmirrored(label));
      m_survey.has_gpu |= step.is_on_gpu, m_survey.has_end |= step.kind == Kind::end;
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  m_file.clear(), m_file.seekg(place), m_line_number = number;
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
