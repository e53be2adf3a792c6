#include "cli/debug_view_option.hpp"

#include <algorithm>
#include <stdexcept>

#include "vernier/vernier.hpp"

namespace vernier::tools {

std::vector<const char*> debug_view_names() {
    std::vector<const char*> names;
    while (const char* name = vnr_debug_view_name(static_cast<vnr_debug_view>(names.size()))) names.push_back(name);
    return names;
}

void DebugViewOption::declare(Arguments& arguments) {
    const std::vector<const char*> names = debug_view_names();
    arguments.choice("--debug-view", name_, {names.begin(), names.end()},
                     "What a temporal upscaler shows in place of the picture");
}

vnr_debug_view DebugViewOption::view() const {
    const std::vector<const char*> names = debug_view_names();
    return static_cast<vnr_debug_view>(std::ranges::find(names, name_) - names.begin());
}

void DebugViewOption::require_of(const vnr_upscaler& upscaler) const {
    if (vnr_upscaler_has_debug_view(&upscaler, view())) return;
    std::string message = std::string(upscaler.id) + " has no --debug-view " + name_ + "; these have:";
    for (const vnr_upscaler* other : upscalers()) {
        if (vnr_upscaler_has_debug_view(other, view())) message.append(" ").append(other->id);
    }
    throw std::runtime_error(message);
}

}  // namespace vernier::tools
