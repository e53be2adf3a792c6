#include "core/plan.hpp"

#include <algorithm>

namespace vernier {

Plan::Plan(const Technique& technique, const Frame& frame) : technique_(&technique) {
    for (const Pass& pass : technique.passes) {
        if (!pass.runs_in(frame.variant)) {
            continue;
        }
        const auto target = std::ranges::find_if(pass.bindings, [&](const Binding& binding) {
            return binding.writes() && binding.applies_in(frame.variant);
        });
        const Region region = frame.region(*target->image);
        if (pass.stage == VNR_STAGE_FRAGMENT) {
            set_viewport(pass, region.offset, region.stored_size());
        } else {
            set_group_count(pass, tile_count(region.size, {pass.group_size.width,
                                                           pass.group_size.height * pass.rows_per_invocation}));
        }
    }
    technique.plan(frame, *this);
}

Specializations::Specializations(const Variant& variant) {
#define VNR_SWITCH(id, name, flag)       \
    values[id] = variant.flag ? 1U : 0U; \
    count = std::max(count, (id) + 1U);
#include "techniques/common/switches.h"
#undef VNR_SWITCH
}

}  // namespace vernier
