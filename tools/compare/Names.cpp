#include "Names.hpp"
#include <algorithm>

#include <cxxabi.h>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace ReduceX::Trace {

namespace {

constexpr auto none = std::string::npos;

/// The name that begins `type`, up to a comma or bracket that ends it, and without what it has in
/// brackets. A lambda's name is all in brackets.
std::string outline(std::string_view type) {
  std::string name;
  bool is_lambda = false;
  int depth = 0;
  for (std::size_t i = 0; i < type.size() && depth >= 0 && (depth > 0 || type[i] != ','); ++i) {
    if (std::string_view("<({[").find(type[i]) != none) {
      is_lambda |=
          depth++ == 0 && type.substr(i + 1, 6) == "lambda" && (i == 0 || type[i - 1] == ':');
    } else if (std::string_view(">)}]").find(type[i]) != none) {
      --depth;
    } else if (depth == 0) {
      name += type[i];
    }
  }
  // This is nvcc's name for an unnamed namespace.
  if (const std::size_t at = name.find("_GLOBAL__N_"); at != none)
    name.erase(at, name.find(':', at) - at);
  for (const std::string_view gone : {" const", "::operator", "::::"}) {
    for (std::size_t at = 0; (at = name.find(gone)) != none;)
      name.erase(at, gone == "::::" ? 2 : gone.size());
  }
  name.erase(name.find_last_not_of(": ") + 1);
  name.erase(0, name.find_first_not_of(": ", name.rfind(' ') + 1));  // A function's result.
  return !is_lambda ? name : name.empty() ? "a lambda" : "a lambda in " + name;
}

std::optional<std::string> type_named(std::string type) {
  const std::unique_ptr<char, void (*)(void*)> spelt(
      type.find_first_of("NZ123456789") == 0
          ? abi::__cxa_demangle(type.c_str(), nullptr, nullptr, nullptr)
          : nullptr,
      &std::free);
  if (spelt) {
    type = spelt.get();
  } else if (type.find("lambda(") == none && type.rfind("(lambda at", 0) != 0 &&
             type.find("anonymous") == none && type.find("_GLOBAL__N_") == none &&
             (type.find('<') == none || type.find("::") == none)) {
    return std::nullopt;
  }
  // The user's functor is the first argument of Kokkos's wrapper, and nvcc's names a function.
  if (type.rfind("Kokkos::Impl::", 0) == 0) type.erase(0, type.find('<') + 1);
  std::size_t at = type.rfind("__nv_", 0) == 0 ? type.find("__nv_dl_tag<") : none;
  if (at == none) return outline(type);
  for (int depth = 0; at < type.size() && (depth != 1 || type[at] != ','); ++at)
    depth += (type[at] == '<' || type[at] == '(') - (type[at] == '>' || type[at] == ')');
  return "a lambda in " +
         outline(type.substr(std::min(type.find_first_not_of(", &(", at), type.size())));
}

}  // namespace

// A work tag follows a slash. Clang's name for a lambda has a path, which is in brackets.
std::optional<std::string> functor_of(const std::string& label) {
  if (label.rfind("Kokkos::View", 0) == 0) return std::nullopt;
  const std::size_t slash = label.find("(lambda at") == none ? label.find('/') : none;
  auto functor = type_named(label.substr(0, slash));
  if (!functor || slash == none) return functor;
  const std::string tag = label.substr(slash + 1);
  return *functor + "/" + type_named(tag).value_or(tag);
}

}  // namespace ReduceX::Trace
