#include <ReduceX/tuning/Page.hpp>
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

std::string what_report_lacks() {
  if (!chart_js.empty()) return {};
  return "The report has no plots, as this sweep was built without Chart.js. To add them, install "
         "it (Debian and Ubuntu: libjs-chart.js) or set CMake's ReduceX_CHART_JS to its "
         "chart.umd.js, "
         "build again, and run the sweep with --report-only.";
}

std::string to_html(const Json& sweep) {
  // With no "<" in the data, no name in it can end the script or begin a tag.
  const std::string data =
      replaced(Json{{"sweep", sweep}, {"winners", winners(sweep)}}.dump(), "<", "\\u003c");
  using ReduceX::Impl::with_digits;
  std::vector<std::vector<std::string>> rows{{"Kernel", "Type", "Size", "Time (µs)",
                                              "Gain on Kokkos", "Gain on default", "Share of limit",
                                              "Code"}};
  for (const Json& row : winners(sweep)) {
    rows.push_back({row["kernel"], row["type"], row["size"], with_digits(row["median_us"], 1),
                    with_digits(row["over_kokkos"], 2) + "×",
                    with_digits(row["over_default"], 2) + "×",
                    with_digits(100 * row["share_of_limit"].get<double>(), 0) + "%", row["code"]});
  }
  const std::string body =
      replaced(std::string(report_html), "<!-- lacks -->", what_report_lacks());
  const std::string page = ReduceX::Impl::html_page(
      "ReduceX sweep", replaced(body, "<!-- winners -->", ReduceX::Impl::html_table(rows)));
  return replaced(page, "<!-- scripts -->",
                  "<script>" + std::string(chart_js) + "\n</script>\n<script>const data = " + data +
                      ";</script>\n<script>" + std::string(report_js) + "</script>");
}

}  // namespace Sweep
