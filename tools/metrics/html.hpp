// What the reports that have no script share.
#pragma once

#include <string>
#include <string_view>

namespace vernier::tools {

// As text, in an element or a quoted attribute.
std::string escaped(std::string_view text);

// All that comes before the body. `style` adds to the common rules.
std::string html_head(std::string_view title, std::string_view style);

}  // namespace vernier::tools
