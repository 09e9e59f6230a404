#pragma once

#include <getopt.h>
#include <charconv>
#include <optional>
#include <string_view>

namespace Example {

/// The flags of an example that does its work once with Kokkos alone and once with ReduceX.
struct Options {
  bool kokkos = true, reducex = true;
  int steps;

  /// Gives nothing for a flag, or a value, that it does not know.
  static std::optional<Options> parse(int argc, char** argv, int default_steps) {
    const option known[] = {
        {"only", required_argument, nullptr, 'o'}, {"steps", required_argument, nullptr, 's'}, {}};
    Options options{true, true, default_steps};
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    for (int flag = 0; (flag = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
      if (flag == '?') return {};
      const std::string_view value = optarg;
      if (flag == 'o') {
        options = {value == "kokkos", value == "reducex", options.steps};
      } else {
        const auto [end, error] = std::from_chars(optarg, optarg + value.size(), options.steps);
        if (error != std::errc() || *end != '\0') return {};
      }
    }
    if (optind != argc || options.steps < 1 || !(options.kokkos || options.reducex)) return {};
    return options;
  }
};

}  // namespace Example
