// The host's function in the last pass: tests/core/hook.glsl, against the same sum on the CPU.
#include <vulkan/vulkan.h>

#include "every_hook.h"
#include "half_hook.h"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

constexpr uint32_t kResolveByHand[] = {
#include "by_hand/fast_resolve_fragment.frag.inc"
};
constexpr uint32_t kFusedByHand[] = {
#include "by_hand/fast_fused_compute.comp.inc"
};

struct Settings {
    float scale;
    float per_pixel;
};

constexpr std::array<float, 4> kOverlay{0.25F, 0.5F, 0.75F, 1.0F};
constexpr vnr_offset kHookOffset{3, 5};

// The rectangle that a view's picture covers in its output.
vnr_size stored_size(const View& view) {
    const bool turned = view.vk_desc.pre_transform == VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;
    return turned ? vnr_size{kDisplaySize.height, kDisplaySize.width} : kDisplaySize;
}

// The hook's descriptor set, with a texture of one texel.
class Overlay {
public:
    explicit Overlay(const gpu::Device& device)
        : device_(device.handle()), image_(device, {VK_FORMAT_R32G32B32A32_SFLOAT, 1, 1}) {
        constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        fill(image_, kOverlay);
        const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
        vkCreateSampler(device_, &sampler, nullptr, &sampler_);
        const VkDescriptorSetLayoutBinding binding{0, kType, 1, VK_SHADER_STAGE_ALL};
        const VkDescriptorSetLayoutCreateInfo bindings{
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
        vkCreateDescriptorSetLayout(device_, &bindings, nullptr, &layout);
        const VkDescriptorPoolSize size{kType, 1};
        const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = 1,
                                              .poolSizeCount = 1,
                                              .pPoolSizes = &size};
        vkCreateDescriptorPool(device_, &pool, nullptr, &pool_);
        const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                              &layout};
        vkAllocateDescriptorSets(device_, &one, &set);
        const VkDescriptorImageInfo image{sampler_, image_.view(), kReadOnly};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .descriptorCount = 1,
                                         .descriptorType = kType,
                                         .pImageInfo = &image};
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay() {
        vkDestroyDescriptorPool(device_, pool_, nullptr);
        vkDestroyDescriptorSetLayout(device_, layout, nullptr);
        vkDestroySampler(device_, sampler_, nullptr);
    }

    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    VkDescriptorSet set = VK_NULL_HANDLE;

private:
    VkDevice device_;
    gpu::Image image_;
    VkSampler sampler_ = VK_NULL_HANDLE;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
};

// Three frames, to a rectangle at kHookOffset. The constants differ on each, so any that reached the history would
// show.
std::vector<float> run(const gpu::Device& device, View view, std::span<const vnr_spirv> modules) {
    const Overlay overlay(device);
    view.desc.max_output_offset = kHookOffset;
    view.vk_desc.output_format = VK_FORMAT_R32G32B32A32_SFLOAT;
    if (!modules.empty()) {
        view.vk_desc.output_hook = {modules.data(), static_cast<uint32_t>(modules.size()), sizeof(Settings),
                                    overlay.layout};
    }
    view.create();
    const vnr_size size = stored_size(view);
    view.output.emplace(device, gpu::ImageDesc{view.vk_desc.output_format, size.width + kHookOffset.x,
                                               size.height + kHookOffset.y, view.requirements().output.usage});
    for (uint32_t index = 0; index < 3; ++index) {
        const Settings settings{static_cast<float>(index), 0.125F};
        view.step(index, [&](vnr_frame&, vnr_vk_frame& images) {
            images.output.offset = kHookOffset;
            images.hook_constants = modules.empty() ? nullptr : &settings;
            images.hook_set = modules.empty() ? VK_NULL_HANDLE : overlay.set;
        });
    }
    return view.output->read_back_as<float>(VK_IMAGE_LAYOUT_GENERAL);
}

void expect_hooked(const gpu::Device& device, const std::function<View()>& make_view,
                   std::span<const vnr_spirv> modules) {
    const std::vector<float> plain = run(device, make_view(), {});
    const std::vector<float> hooked = run(device, make_view(), modules);
    const vnr_size size = stored_size(make_view());
    for (uint32_t y = kHookOffset.y; y < kHookOffset.y + size.height; ++y) {
        for (uint32_t x = kHookOffset.x; x < kHookOffset.x + size.width; ++x) {
            const std::array<float, 3> pixel{static_cast<float>(x), static_cast<float>(y), 0};
            const size_t first = size_t{4} * (y * (kHookOffset.x + size.width) + x);
            for (size_t channel = 0; channel < 3; ++channel) {
                const float expected = 2 * plain[first + channel] + kOverlay[channel] + 0.125F * pixel[channel];
                ASSERT_NEAR(hooked[first + channel], expected, 0.02F) << x << ", " << y;
            }
            ASSERT_EQ(hooked[first + 3], 1.0F);
        }
    }
}

TEST_P(BackendTest, AHookChangesTheOutputAndNeverTheHistory) {
    expect_hooked(
        device_, [&] { return make_view(); }, every_hook);
}

TEST_P(FastBackendTest, AHookRunsInTheSinglePassAndOffScreen) {
    for (const vnr_options& options :
         {vnr_options{.passes = VNR_PASSES_ONE}, vnr_options{.output = VNR_OUTPUT_OFF_SCREEN}}) {
        const auto make = [&] {
            View view = make_view();
            view.desc.options = options;
            view.desc.options.stage = GetParam().stage;
            return view;
        };
        expect_hooked(device_, make, every_hook);
    }
}

TEST_P(FastBackendTest, AHookIsToldThePixelOfARotatedImageAsItIsStored) {
    const auto make = [&] {
        View view = make_view();
        view.vk_desc.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;
        return view;
    };
    expect_hooked(device_, make, every_hook);
}

TEST_P(FastBackendTest, AHookMayBeCompiledByGlslangAlone) {
    const std::array<vnr_spirv, 2> modules{
        {{kResolveByHand, std::size(kResolveByHand)}, {kFusedByHand, std::size(kFusedByHand)}}};
    expect_hooked(
        device_, [&] { return make_view(); }, modules);

    // Its texture is only handed to a function, which nothing has inlined.
    View view = make_view();
    view.vk_desc.output_hook = {modules.data(), modules.size(), sizeof(Settings)};
    EXPECT_EQ(vnr_vk_context_create(vernier_.get(), &view.desc, &view.vk_desc, out(view.context)),
              VNR_ERROR_OUTPUT_HOOK);
}

TEST(HalfPrecisionHook, RunsWithFloat16) {
    const FeaturedDevice featured({}, true);
    const auto make = [&] {
        View view(featured.device, featured.vernier.get(), {vnr_upscaler_find("fast"), VNR_STAGE_FRAGMENT});
        view.desc.options.precision = VNR_PRECISION_FP16;
        return view;
    };
    expect_hooked(featured.device, make, half_hook);
}

}  // namespace
}  // namespace vernier::tests
