// --debug-view, for `upscale` and `view`.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

// In the order of vnr_debug_view.
std::vector<const char*> debug_view_names();

class DebugViewOption {
public:
    void declare(Arguments& arguments);

    [[nodiscard]] vnr_debug_view view() const;
    // Throws, naming the upscalers that have the view, if this one does not.
    void require_of(const vnr_upscaler& upscaler) const;

private:
    std::string name_ = vnr_debug_view_name(VNR_DEBUG_VIEW_NONE);
};

}  // namespace vernier::tools
