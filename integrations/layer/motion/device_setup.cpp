#include "layer/motion/device_setup.hpp"

#include <algorithm>

#include "layer/motion/shader_patch.hpp"
#include "layer/profile/profile.hpp"
#include "layer/settings.hpp"

namespace vernier::layer {
namespace {

#ifdef VNR_LAYER_SPIRV_TOOLS
constexpr Device::ShaderPatch kPositionPatch = with_position_feedback;
#else
constexpr Device::ShaderPatch kPositionPatch = nullptr;
#endif

}  // namespace

MotionSetup::MotionSetup(Device& device, VkPhysicalDevice physical, VkDeviceCreateInfo& info) {
    if (settings().profile.empty()) return;
    const std::optional<Profile> profile = read_profile_file(settings().profile).profile;
    device.patch_vertex_shader = kPositionPatch;
    if (device.patch_vertex_shader == nullptr) {
        device.why_no_patches = "this layer was built without SPIRV-Tools";
    } else if (!profile || profile->objects.draws.empty()) {
        device.why_no_patches = "the game began without such rules, so restart it";
    } else {
        device.why_no_patches = enable_feedback(*device.instance, physical, info);
    }
    if (device.why_no_patches != nullptr) device.patch_vertex_shader = nullptr;
}

const char* MotionSetup::enable_feedback(const Instance& instance, VkPhysicalDevice physical,
                                         VkDeviceCreateInfo& info) {
    const auto is_feedback = [](std::string_view name) { return name == VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME; };
    uint32_t count = 0;
    instance.vk.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    instance.vk.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data());
    if (std::ranges::none_of(offered, is_feedback, &VkExtensionProperties::extensionName))
        return "the device lacks " VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME;

    const auto* given = find_in_chain<VkPhysicalDeviceTransformFeedbackFeaturesEXT>(info.pNext, features_.sType);
    if (given == nullptr) {
        features_.pNext = const_cast<void*>(info.pNext);
        info.pNext = &features_;
    } else if (given->transformFeedback == VK_FALSE) {
        return "the game turns transform feedback off";
    }
    extensions_.assign(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount);
    if (std::ranges::none_of(extensions_, is_feedback)) extensions_.push_back(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME);
    info.enabledExtensionCount = static_cast<uint32_t>(extensions_.size());
    info.ppEnabledExtensionNames = extensions_.data();
    return nullptr;
}

}  // namespace vernier::layer
