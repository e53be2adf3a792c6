// `vernier upscale` on a dump, which runs as its host did but for what the command line names.
#pragma once

#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "runner/device.hpp"

namespace vernier::tools {

struct ReplayJob {
    const Sequence& sequence;
    std::filesystem::path output;
    const vnr_upscaler& upscaler;
    const Variant& variant;
    vnr_debug_view debug_view;
};

// Fills in all of the report but its seconds. A frame that the host's library refused gets a note and no result.
void replay_dump(const ReplayJob& job, Device& device, UpscaleReport& report);

}  // namespace vernier::tools
