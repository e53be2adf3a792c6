// The functions that the layer puts in front of the driver's, a table for each file.
#pragma once

#include <string_view>
#include <vector>

#include "layer/tracking/functions.hpp"

namespace vernier::layer {

struct Hook {
    std::string_view name;  // it also stands for the name with KHR or EXT added
    PFN_vkVoidFunction function;
};
using Hooks = std::vector<Hook>;

// The cast checks the signature.
#define VNR_HOOK(name, function) \
    Hook { #name, reinterpret_cast < PFN_vkVoidFunction>(static_cast <decltype(DeviceFunctions::name)>(function)) }
#define VNR_INSTANCE_HOOK(name, function) \
    Hook { #name, reinterpret_cast < PFN_vkVoidFunction>(static_cast <PFN_##name>(function)) }

Hooks resource_hooks();
Hooks render_pass_hooks();
Hooks pipeline_hooks();
Hooks descriptor_hooks();
Hooks recording_hooks();
Hooks binding_command_hooks();
Hooks pass_command_hooks();
Hooks work_command_hooks();
Hooks queue_hooks();
Hooks swapchain_hooks();
Hooks surface_hooks();  // of the instance

}  // namespace vernier::layer
