#include "runner/vulkan_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "gpu/pipeline_watch.hpp"
#include "gpu/resources.hpp"
#include "runner/describe.hpp"

namespace vernier::tools {
namespace {

// By Format.
constexpr std::array kVulkanFormats = {VK_FORMAT_R8G8B8A8_UNORM,
                                       VK_FORMAT_R8G8B8A8_SRGB,
                                       VK_FORMAT_R16G16B16A16_UNORM,
                                       VK_FORMAT_R16G16B16A16_SFLOAT,
                                       VK_FORMAT_R32G32B32A32_SFLOAT,
                                       VK_FORMAT_R16G16_SFLOAT,
                                       VK_FORMAT_R16_SFLOAT,
                                       VK_FORMAT_R32_SFLOAT,
                                       VK_FORMAT_D16_UNORM,
                                       VK_FORMAT_D24_UNORM_S8_UINT,
                                       VK_FORMAT_D32_SFLOAT,
                                       VK_FORMAT_D32_SFLOAT_S8_UINT,
                                       VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                       VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                       VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
                                       VK_FORMAT_R5G6B5_UNORM_PACK16,
                                       VK_FORMAT_R32G32_SFLOAT,
                                       VK_FORMAT_R16G16_SNORM,
                                       VK_FORMAT_R8_UNORM,
                                       VK_FORMAT_R16_UNORM};

VkFormat to_vulkan(Format format) { return kVulkanFormats.at(static_cast<size_t>(format)); }

VkImageUsageFlags usage_for(TextureUse use) {
    return (use.input ? VK_IMAGE_USAGE_SAMPLED_BIT : 0) |
           (use.fragment_output ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0) |
           (use.compute_output ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
}

// A texture with one use rests in the layout of that use, as a game's would.
VkImageLayout layout_for(VkImageUsageFlags usage) {
    switch (usage) {
        case VK_IMAGE_USAGE_SAMPLED_BIT:
            return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
        case VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT:
            return VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        default:
            return VK_IMAGE_LAYOUT_GENERAL;
    }
}

class VulkanTexture final : public Texture {
public:
    VulkanTexture(VulkanDevice& device, const TextureDesc& desc)
        : Texture(desc),
          device_(device),
          image_(device.gpu(), {to_vulkan(desc.format), desc.size.width, desc.size.height, usage_for(desc.use)}),
          layout_(layout_for(image_.desc().usage)) {
        image_.transition(device.commands(), VK_IMAGE_LAYOUT_UNDEFINED, layout_);
    }
    ~VulkanTexture() override { device_.finish_quietly(); }

    void upload(std::span<const std::byte> texels) override {
        if (!device_.has_finished(staged_in_)) device_.finish();
        if (!staging_) staging_.emplace(device_.gpu(), image_.byte_size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        std::ranges::copy(texels, staging_->bytes().begin());
        image_.copy_from(device_.commands(), *staging_, layout_);
        staged_in_ = device_.batch();
    }

    void read_back(std::span<std::byte> texels) override {
        if (!read_back_) read_back_.emplace(device_.gpu(), image_.byte_size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        image_.copy_to(device_.commands(), *read_back_, layout_);
        device_.finish();
        std::ranges::copy(read_back_->bytes(), texels.begin());
    }

    // `ready` is the state in which the context takes an input without a barrier.
    static vnr_vk_image describe(const FrameTextures::Rectangle& rectangle, const vnr_vk_state& ready = {}) {
        if (rectangle.texture == nullptr) return {};
        const auto& texture = static_cast<const VulkanTexture&>(*rectangle.texture);
        const vnr_vk_state resting = ready.layout == texture.layout_ ? ready : vnr_vk_state{texture.layout_};
        return {.image = texture.image_.handle(),
                .view = texture.image_.view(),
                .format = texture.image_.desc().format,
                .size = to_api(texture.desc().size),
                .offset = rectangle.offset,
                .before = rectangle.overwritten ? vnr_vk_state{} : resting,
                .after = resting};
    }

private:
    VulkanDevice& device_;
    gpu::Image image_;
    VkImageLayout layout_;
    std::optional<gpu::Buffer> staging_;
    std::optional<gpu::Buffer> read_back_;
    uint64_t staged_in_ = 0;  // the batch that reads staging_
};

vnr_vk_frame describe(VulkanDevice& device, const FrameTextures& textures, const vnr_vk_requirements& needs) {
    return {.command_buffer = device.commands(),
            .color = VulkanTexture::describe(textures.color, needs.color.state),
            .depth = VulkanTexture::describe(textures.depth, needs.depth.state),
            .motion = VulkanTexture::describe(textures.motion, needs.motion.state),
            .reactive = VulkanTexture::describe(textures.reactive, needs.reactive.state),
            .exposure = VulkanTexture::describe(textures.exposure, needs.exposure.state),
            .output = VulkanTexture::describe(textures.output),
            .previous_color = VulkanTexture::describe(textures.previous_color, needs.color.state),
            .ui = VulkanTexture::describe(textures.ui, needs.color.state),
            .previous_ui = VulkanTexture::describe(textures.previous_ui, needs.color.state)};
}

class VulkanContext final : public Context {
public:
    VulkanContext(VulkanDevice& device, const vnr_context_desc& desc, const vnr_vk_context_desc& vk_desc)
        : device_(device), vk_desc_(vk_desc) {
        check(vnr_vk_context_requirements(device.handle(), &desc, &vk_desc, &needs_));
        check(vnr_vk_context_create(device.handle(), &desc, &vk_desc, out(handle_)));
    }
    ~VulkanContext() override { device_.finish_quietly(); }

    void resize(const vnr_context_desc& desc) override { check(vnr_vk_context_resize(handle(), &desc, &vk_desc_)); }

    void record(const vnr_frame& frame, const FrameTextures& textures) override {
        const vnr_vk_frame vk_frame = describe(device_, textures, needs_);
        check(vnr_vk_record(handle(), &frame, &vk_frame));
    }

private:
    VulkanDevice& device_;
    vnr_vk_context_desc vk_desc_;
    vnr_vk_requirements needs_{};
};

class VulkanChooser final : public Chooser {
public:
    VulkanChooser(VulkanDevice& device, const AutoQuestion& question, const vnr_vk_context_desc& vk_desc)
        : device_(device) {
        check(vnr_vk_auto_create(device.handle(), &question.context, &vk_desc, &question.wishes, out(handle_)));
    }
    ~VulkanChooser() override { device_.finish_quietly(); }

    void record(const vnr_frame& frame, const FrameTextures& textures) override {
        const vnr_vk_frame vk_frame = describe(device_, textures, {});
        check(vnr_vk_auto_record(handle(), &frame, &vk_frame));
    }

private:
    VulkanDevice& device_;
};

}  // namespace

VulkanDevice::VulkanDevice(const DeviceOptions& options, bool watched)
    : gpu_({.prefer_shader_float16 = options.prefer_float16,
            .on_validation_message = options.on_message,
            .prefer_pipeline_statistics = watched}),
      queue_(options.compute_queue ? gpu_.compute_queue() : gpu_.graphics_queue()),
      loader_(gpu_.has_pipeline_statistics() ? gpu::PipelineWatch::get_instance_proc_addr : vkGetInstanceProcAddr) {
    if (options.compute_queue && queue_.family == gpu_.graphics_queue().family) {
        throw std::runtime_error(fmt::format("{} has no compute-only queue", gpu_.name()));
    }
    const VkPhysicalDeviceProperties& properties = gpu_.properties();
    properties_ = {.name = properties.deviceName,
                   .api = fmt::format("Vulkan {}.{}", VK_API_VERSION_MAJOR(properties.apiVersion),
                                      VK_API_VERSION_MINOR(properties.apiVersion)),
                   .largest_side = properties.limits.maxImageDimension2D,
                   .float16 = gpu_.has_shader_float16(),
                   .is_cpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
    for (uint32_t slot = 0; slot < kBatchesInFlight; ++slot) slots_.emplace_back(gpu_, queue_);
    create_handle();
}

VulkanDevice::~VulkanDevice() {
    handle_.reset();
    vkDestroyPipelineCache(gpu_.handle(), cache_, nullptr);
}

void VulkanDevice::create_handle() {
    const vnr_vk_device_desc desc = {.get_instance_proc_addr = loader_,
                                     .instance = gpu_.instance(),
                                     .physical_device = gpu_.physical_device(),
                                     .device = gpu_.handle(),
                                     .pipeline_cache = cache_,
                                     .callbacks = printing_warnings(),
                                     .debug_utils = gpu_.has_debug_utils(),
                                     .shader_float16 = gpu_.has_shader_float16(),
                                     .cooperative_matrix = gpu_.has_cooperative_matrix(),
                                     .integer_dot_product = gpu_.has_integer_dot_product()};
    check(vnr_vk_device_create(&desc, out(handle_)));
}

void VulkanDevice::start_shader_cache() {
    handle_.reset();
    vkDestroyPipelineCache(gpu_.handle(), std::exchange(cache_, VK_NULL_HANDLE), nullptr);
    const VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (vkCreatePipelineCache(gpu_.handle(), &info, nullptr, &cache_) != VK_SUCCESS) {
        throw std::runtime_error("cannot create a pipeline cache");
    }
    create_handle();
}

bool VulkanDevice::has(Format format) const {
    return format != Format::kDefaultFramebuffer &&
           gpu_.supports(to_vulkan(format), VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
}

std::unique_ptr<Texture> VulkanDevice::create_texture(const TextureDesc& desc) {
    return std::make_unique<VulkanTexture>(*this, desc);
}

std::unique_ptr<Context> VulkanDevice::create_context(const vnr_context_desc& desc, Format output) {
    return create_context(desc, {.output_format = to_vulkan(output)});
}

std::unique_ptr<Context> VulkanDevice::create_context(const vnr_context_desc& desc, vnr_vk_context_desc vk_desc) {
    vk_desc.queue_family_index = queue_.family;
    return std::make_unique<VulkanContext>(*this, desc, vk_desc);
}

std::unique_ptr<Chooser> VulkanDevice::create_chooser(const AutoQuestion& question, Format output) {
    const vnr_vk_context_desc vk_desc = {.output_format = to_vulkan(output), .queue_family_index = queue_.family};
    return std::make_unique<VulkanChooser>(*this, question, vk_desc);
}

VkCommandBuffer VulkanDevice::commands() {
    if (recording_ == VK_NULL_HANDLE) recording_ = slots_[submitted_ % kBatchesInFlight].begin();
    return recording_;
}

void VulkanDevice::barrier() { gpu::full_barrier(commands()); }

void VulkanDevice::submit() {
    commands();
    recording_ = VK_NULL_HANDLE;
    slots_[submitted_++ % kBatchesInFlight].submit();
}

bool VulkanDevice::oldest_has_finished() const { return slots_[completed_ % kBatchesInFlight].finished(); }

void VulkanDevice::wait_for_oldest() { slots_[completed_++ % kBatchesInFlight].wait(); }

void VulkanDevice::finish() {
    if (recording_ != VK_NULL_HANDLE) submit();
    while (completed_ < submitted_) wait_for_oldest();
}

void VulkanDevice::finish_quietly() noexcept {
    try {
        finish();
    } catch (const std::exception&) {
        completed_ = submitted_;
    }
}

}  // namespace vernier::tools
