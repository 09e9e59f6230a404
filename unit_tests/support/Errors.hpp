#pragma once

#include <gtest/gtest.h>
#include <functional>
#include <stdexcept>
#include <string>

namespace Testing {

/// Whether `action` throws an `Error` whose message has all of `words`.
template <class Error = std::invalid_argument>
testing::AssertionResult refuses(const std::function<void()>& action,
                                 std::initializer_list<std::string> words) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string& word : words) {
      if (message.find(word) == std::string::npos) {
        return testing::AssertionFailure() << "\"" << word << "\" is not in: " << message;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace Testing
