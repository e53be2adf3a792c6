#include "view/ui/gui.hpp"

#include <backends/imgui_impl_vulkan.h>

#include "gpu/commands.hpp"
#include "gpu/queue_lock.hpp"
#include "view/content.hpp"

namespace vernier::tools::view {
namespace {

void require_success(VkResult result) {
    if (result < VK_SUCCESS) throw std::runtime_error("cannot draw the UI: Vulkan error " + std::to_string(result));
}

// Debian 12 has Dear ImGui 1.86, and Debian 13 has 1.90.
void upload_fonts([[maybe_unused]] const gpu::Device& device) {
#if IMGUI_VERSION_NUM < 19000
    gpu::run_once(device, ImGui_ImplVulkan_CreateFontsTexture);
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#else
    const std::lock_guard held(gpu::queue_lock);
    ImGui_ImplVulkan_CreateFontsTexture();
#endif
}

}  // namespace

Gui::Gui(const gpu::Device& device, const UiScale& scale, VkRenderPass render_pass)
    : device_(device), context_(ImGui::CreateContext(), ImGui::DestroyContext), widgets_(scale) {
    ImGui::GetIO().IniFilename = nullptr;

    const VkDescriptorPoolSize font = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &font};
    require_success(vkCreateDescriptorPool(device.handle(), &pool, nullptr, &pool_));

    ImGui_ImplVulkan_InitInfo info = {.Instance = device.instance(),
                                      .PhysicalDevice = device.physical_device(),
                                      .Device = device.handle(),
                                      .QueueFamily = device.graphics_queue().family,
                                      .Queue = device.graphics_queue().handle,
                                      .DescriptorPool = pool_,
                                      .MinImageCount = kFramesInFlight,
                                      .ImageCount = kFramesInFlight,  // It keeps this many sets of vertices.
                                      .MSAASamples = VK_SAMPLE_COUNT_1_BIT,
                                      .CheckVkResultFn = require_success};
    ImGui_ImplVulkan_Init(&info, render_pass);
    upload_fonts(device);
}

Gui::~Gui() {
    const std::lock_guard held(gpu::queue_lock);
    vkDeviceWaitIdle(device_.handle());
    ImGui_ImplVulkan_Shutdown();
    vkDestroyDescriptorPool(device_.handle(), pool_, nullptr);
}

Widgets& Gui::begin_frame(Size window_pixels, float seconds) {
    ImGuiIO& io = ImGui::GetIO();
    const float density = widgets_.scale().pixels_per_point;
    io.DisplaySize = to_imgui(glm::vec2(window_pixels.width, window_pixels.height) / density);
    io.DisplayFramebufferScale = {density, density};
    io.DeltaTime = std::max(seconds, FLT_EPSILON);
    ImGui_ImplVulkan_NewFrame();
    ImGui::NewFrame();
    widgets_.forget_places();
    return widgets_;
}

void Gui::end_frame() { ImGui::Render(); }
void Gui::draw(VkCommandBuffer commands) { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands); }

}  // namespace vernier::tools::view
