#include <string_view>

#include "Results.hpp"

namespace Sweep {

// CMake generates these from the files.
extern const std::string_view report_html, report_js, chart_js;

namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string to_html(const Json& sweep) {
  // With no "<" in the data, no name in it can end the script or begin a tag.
  const std::string data =
      replaced(Json{{"sweep", sweep}, {"winners", winners(sweep)}}.dump(), "<", "\\u003c");
  return replaced(std::string(report_html), "<!-- scripts -->",
                  "<script>" + std::string(chart_js) + "\n</script>\n<script>const data = " + data +
                      ";</script>\n<script>" + std::string(report_js) + "</script>");
}

}  // namespace Sweep
