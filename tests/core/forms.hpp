// Every registered upscaler in each of its stages, as a test parameter.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "vernier/vernier.hpp"

namespace vernier::tests {

struct Form {
    const vnr_upscaler* upscaler;
    vnr_stage stage;
};

inline std::ostream& operator<<(std::ostream& stream, const Form& form) {
    std::string id = form.upscaler->id;
    std::ranges::replace(id, '-', '_');
    return stream << id.substr(id.find('.') + 1) << (form.stage == VNR_STAGE_FRAGMENT ? "_fragment" : "_compute");
}

inline auto every_form() {
    std::vector<Form> forms;
    for (const vnr_upscaler* upscaler : upscalers()) {
        if (!upscaler->compute_only) {
            forms.push_back({upscaler, VNR_STAGE_FRAGMENT});
        }
        forms.push_back({upscaler, VNR_STAGE_COMPUTE});
    }
    return testing::ValuesIn(forms);
}

inline auto both_stages_of(const char* id) {
    const vnr_upscaler* upscaler = vnr_upscaler_find(id);
    return testing::ValuesIn(std::vector<Form>{{upscaler, VNR_STAGE_FRAGMENT}, {upscaler, VNR_STAGE_COMPUTE}});
}

}  // namespace vernier::tests
