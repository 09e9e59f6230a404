#include <ReduceX/tuning/Page.hpp>
#include <iomanip>
#include <sstream>

namespace ReduceX::Impl {

std::string code_for(const Hints& hints) {
  std::string code = "ReduceX::tune(policy";
  if (hints.occupancy) {
    std::string text = occupancy_text(hints.occupancy->impl_rule());
    const std::size_t slash = text.find('/');
    code += ", ReduceX::Occupancy::" + (text[0] > '9' ? text + "()"
                                        : slash == std::string::npos
                                            ? "blocks(" + text + ")"
                                            : "fraction(" + text.replace(slash, 1, ", ") + ")");
  }
  if (hints.block_size) code += ", ReduceX::BlockSize{" + std::to_string(*hints.block_size) + "}";
  const auto add = [&](const char* type, const auto& hint) {
    if (hint) code += std::string(", ReduceX::") + type + "::" + name(*hint);
  };
  add("Finish", hints.finish), add("Fence", hints.fence);
  add("ResultMemory", hints.result_memory), add("Wait", hints.wait);
  return code + ")";
}

std::string with_digits(double number, int after_the_point) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(after_the_point) << number;
  return text.str();
}

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char each : text)
    safe += each == '<'   ? "&lt;"
            : each == '>' ? "&gt;"
            : each == '&' ? "&amp;"
                          : std::string(1, each);
  return safe;
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string table = "<table>\n<thead>";
  for (const auto& row : rows) {
    const bool is_head = &row == rows.data();
    table += "<tr>";
    for (const std::string& cell : row) table += (is_head ? "<th>" : "<td>") + escaped(cell);
    table += is_head ? "</thead>\n<tbody id=\"rows\">\n" : "\n";
  }
  return table + "</tbody>\n</table>\n";
}

std::string html_page(const std::string& title, const std::string& body) {
  return R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
  body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1180px;
    margin: 0 auto; padding: 16px 24px 48px; }
  h1 { margin-bottom: 0; }
  p { color: #535e6e; margin: 4px 0 10px; }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
  th, td { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e6e9ee; vertical-align:
    top; white-space: nowrap; }
  :is(th, td):is(:nth-child(-n+2), :last-child) { text-align: left; }
  td:last-child { font: 12px/1.7 ui-monospace, monospace; white-space: normal; user-select: all; }
  td:first-child { white-space: pre-wrap; overflow-wrap: anywhere; min-width: 9em; }
</style>
<title>)" +
         title + "</title>\n<h1>" + title + "</h1>\n" + body + "</html>\n";
}

}  // namespace ReduceX::Impl
