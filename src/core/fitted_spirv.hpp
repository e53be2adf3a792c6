// Fits a module to the targets that one pipeline has, which spares the library a module for each case.
#pragma once

#include <optional>

#include "core/heap.hpp"
#include "core/plan.hpp"
#include "core/spirv.hpp"

namespace vernier {

struct Fitting {
    vnr_stage stage = VNR_STAGE_FRAGMENT;
    uint32_t absent_targets = 0;  // a bit for each target number

    // Dispatches that write the host's output, which shaders declare as a readable rgba16f image.
    std::optional<uint32_t> output_target;
    spv::ImageFormat output_format = spv::ImageFormatRgba16f;
    bool reads_output = false;

    const Specializations* switches = nullptr;  // to make plain constants of; null leaves them to the pipeline
};

// For a pass's fragment or compute shader.
Fitting fitting_of(const Pass& pass, const Variant& variant, spv::ImageFormat output_format);

// `fitted` lies in `room`.
vnr_result fit_spirv(Spirv spirv, const Fitting& fitting, const vnr_callbacks& callbacks, HeapArray<uint32_t>& room,
                     Spirv& fitted);

}  // namespace vernier
