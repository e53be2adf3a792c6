// What object motion needs of a device, which can be asked for only as the game creates it.
#pragma once

#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// If the profile has rules for objects, adds transform feedback to `info` and has vertex shaders patched, or else notes
// in the device why not. It must outlive the driver's call.
class MotionSetup : Pinned {
public:
    MotionSetup(Device& device, VkPhysicalDevice physical, VkDeviceCreateInfo& info);

private:
    // Returns why it cannot, or null.
    const char* enable_feedback(const Instance& instance, VkPhysicalDevice physical, VkDeviceCreateInfo& info);

    std::vector<const char*> extensions_;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT features_{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, nullptr, VK_TRUE};
};

}  // namespace vernier::layer
