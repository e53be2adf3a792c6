#pragma once

#include <span>
#include <string_view>

#include "vernier/pass_list.h"
#include "vernier/vernier.hpp"

namespace vernier::tests {

// A context with no backend, and the passes of its steady frame.
struct SteadyList {
    explicit SteadyList(const vnr_context_desc& desc, const vnr_steady_frame& frame = {},
                        vnr_list_desc list_desc = {}) {
        list_desc.version = VNR_PASS_LIST_VERSION;
        check(vnr_list_context_create(&desc, &list_desc, out(context)));
        check(vnr_list_context_resources(context.get(), &resources));
        check(vnr_list_steady_frame(context.get(), &frame, &list));
    }

    [[nodiscard]] std::span<const vnr_pass> passes() const { return {list.passes, list.pass_count}; }
    [[nodiscard]] std::span<const vnr_list_pipeline> pipelines() const {
        return {resources.pipelines, resources.pipeline_count};
    }
    [[nodiscard]] const vnr_list_pipeline& pipeline_of(size_t pass) const {
        return resources.pipelines[list.passes[pass].pipeline];
    }
    [[nodiscard]] const vnr_list_pipeline& last_pipeline() const { return pipeline_of(list.pass_count - 1); }

    UniqueContext context;
    vnr_list_resources resources{};
    vnr_pass_list list{};
};

inline std::string_view text_of(const vnr_code& code) { return {static_cast<const char*>(code.data), code.size}; }

inline vnr_spirv spirv_of(const vnr_code& code) {
    return {static_cast<const uint32_t*>(code.data), code.size / sizeof(uint32_t)};
}

}  // namespace vernier::tests
