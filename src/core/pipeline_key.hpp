// All that a pass's pipeline or program takes from a variant. Variants with equal keys share it.
#pragma once

#include "core/plan.hpp"

namespace vernier {

struct PipelineKey {
    // `used_switches` has a bit for each constant_id that the variant's modules use.
    PipelineKey(const Pass& pass, const Variant& variant, uint32_t used_switches)
        : shader(form_of(pass.shader, variant)),
          vertex_shader(form_of(pass.vertex_shader, variant)),
          keeps_alpha(variant.keep_alpha && pass.writes(kHostOutput, variant)) {
        const Specializations constants(variant);
        for (uint32_t id = 0; id < constants.count; ++id) {
            switches |= constants.values[id] << id & used_switches;
        }
        for (const Binding& binding : pass.bindings) {
            absent_targets |= binding.is_target() && !binding.applies_in(variant) ? 1U << binding.slot : 0U;
        }
    }
    bool operator==(const PipelineKey&) const = default;

    // Which of a shader's modules.
    struct Form {
        Precision precision = Precision::kFull;
        bool plain_fetch = false;

        bool operator==(const Form&) const = default;
    };

    Form shader;
    Form vertex_shader;
    uint32_t switches = 0;        // a bit for each constant_id that is used and true
    uint32_t absent_targets = 0;  // a bit for each target number
    bool keeps_alpha;

private:
    static Form form_of(const Shader* of, const Variant& variant) {
        return of == nullptr ? Form{} : Form{of->precision(variant), of->fetches_plainly(variant)};
    }
};

}  // namespace vernier
