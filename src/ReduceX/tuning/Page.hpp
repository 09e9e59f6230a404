#pragma once

// The HTML that the reports of a sweep and of an autotuned program share.

#include <ReduceX/tuning/Hints.hpp>
#include <vector>

namespace ReduceX::Impl {

/// The call of `tune` that gives these hints. The occupancy is not `custom`, and has no offset.
std::string code_for(const Hints& hints);

std::string with_digits(double number, int after_the_point);
/// So that a page shows it as it is.
std::string escaped(const std::string& text);

/// The first row is the head. All cells are text. The last column is code, and the others from the
/// third on are numbers.
std::string html_table(const std::vector<std::vector<std::string>>& rows);
std::string html_page(const std::string& title, const std::string& body);

}  // namespace ReduceX::Impl
