// The two descriptors of a pass list's context, checked and with defaults filled in.
#pragma once

#include "core/setup.hpp"
#include "core/shader_text.hpp"
#include "vernier/pass_list.h"

namespace vernier::pass_list {

struct ListSetup {
    vnr_result init(const vnr_context_desc& desc, const vnr_list_desc& list_desc);

    // What the host creates one of the technique's images as, or has as its output.
    [[nodiscard]] Format format_of(const Image& image) const;

    Setup core;
    Language language = Language::kSpirv;
    uint32_t glsl_version = 0;
    Format output_format = Format::rgba16f;

private:
    [[nodiscard]] bool can_store(Format format) const;
    [[nodiscard]] vnr_result check_abilities(uint32_t version) const;
};

}  // namespace vernier::pass_list
