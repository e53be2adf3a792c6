// Each format that the API names either gives the right picture or is refused by name.
#include <cmath>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

// Lets the device decode any format, by blitting it to floats.
std::vector<float> read_floats(const gpu::Device& device, const gpu::Image& image) {
    constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kDestination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const gpu::Image floats(device, {VK_FORMAT_R32G32B32A32_SFLOAT, image.desc().width, image.desc().height});
    gpu::run_once(device, [&](VkCommandBuffer commands) {
        image.transition(commands, VK_IMAGE_LAYOUT_GENERAL, kSource);
        floats.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
        const VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkOffset3D corner{static_cast<int>(image.desc().width), static_cast<int>(image.desc().height), 1};
        const VkImageBlit whole{layer, {{}, corner}, layer, {{}, corner}};
        vkCmdBlitImage(commands, image.handle(), kSource, floats.handle(), kDestination, 1, &whole, VK_FILTER_NEAREST);
    });
    return floats.read_back_as<float>(kDestination);
}

// Empty where the device cannot blit the format, which leaves only the validation layer to judge the run.
std::vector<float> run_with_output(const gpu::Device& device, View view, VkFormat format) {
    view.desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    view.vk_desc.output_format = format;
    view.run(2);
    return device.supports(format, VK_FORMAT_FEATURE_BLIT_SRC_BIT) ? read_floats(device, *view.output)
                                                                   : std::vector<float>{};
}

float largest_difference(const std::vector<float>& a, const std::vector<float>& b) {
    float largest = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        const float difference = std::abs(a[index] - b.at(index));
        largest = difference <= largest ? largest : difference;
        if (std::isnan(difference)) {
            break;
        }
    }
    return largest;
}

struct OutputFormat {
    VkFormat format;
    float step;  // its coarsest, between 0 and 1
    bool has_glsl_name;
};

constexpr OutputFormat kOutputFormats[] = {
    {VK_FORMAT_R16G16B16A16_SFLOAT, 1.0F / 1024, true},
    {VK_FORMAT_R8G8B8A8_UNORM, 1.0F / 255, true},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 1.0F / 1023, true},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 1.0F / 64, true},
    {VK_FORMAT_R8G8B8A8_SRGB, 1.0F / 100, false},
    {VK_FORMAT_B8G8R8A8_UNORM, 1.0F / 255, false},
    {VK_FORMAT_B8G8R8A8_SRGB, 1.0F / 100, false},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, 1.0F / 255, false},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, 1.0F / 100, false},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 1.0F / 1023, false},
    {VK_FORMAT_R16G16B16A16_UNORM, 1.0F / 1024, true},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, 1.0F / 31, false},
    {VK_FORMAT_B5G6R5_UNORM_PACK16, 1.0F / 31, false},
};

TEST_P(AlikeTest, EveryOutputFormatHoldsTheSamePictureOrIsRefused) {
    const bool draws = GetParam().stage == VNR_STAGE_FRAGMENT;
    const std::vector<float> expected = run_with_output(device_, make_view(), VK_FORMAT_R32G32B32A32_SFLOAT);
    for (const auto& [format, step, has_glsl_name] : kOutputFormats) {
        SCOPED_TRACE(format);
        if (draws ? device_.supports(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
                  : has_glsl_name && device_.supports(format, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)) {
            EXPECT_LE(largest_difference(run_with_output(device_, make_view(), format), expected), step * 1.01F);
        } else {
            View view = make_view();
            view.vk_desc.output_format = format;
            EXPECT_EQ(vnr_vk_context_create(vernier_.get(), &view.desc, &view.vk_desc, out(view.context)),
                      VNR_ERROR_FORMAT);
        }
    }
}

TEST_P(FastBackendTest, AnOutputWithNoGlslNameWorksWhenTheFeatureIsEnabled) {
    const FeaturedDevice featured({.shaderStorageImageWriteWithoutFormat = VK_TRUE});
    const auto run = [&](VkFormat format) {
        return run_with_output(featured.device, {featured.device, featured.vernier.get(), GetParam()}, format);
    };
    EXPECT_LE(largest_difference(run(VK_FORMAT_A8B8G8R8_UNORM_PACK32), run(VK_FORMAT_R8G8B8A8_UNORM)), 1.0F / 255);
}

TEST_P(FastBackendTest, EveryDepthFormatGivesTheSamePicture) {
    const auto make = [&] {
        View view = make_view();
        view.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
        return view;
    };
    const Bytes expected = make().run();
    for (const VkFormat format : {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D24_UNORM_S8_UINT,
                                  VK_FORMAT_D32_SFLOAT, VK_FORMAT_D32_SFLOAT_S8_UINT}) {
        if (!device_.supports(format,
                              VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)) {
            continue;
        }
        View view = make();
        view.depth = gpu::Image(device_, {format, kRenderSize.width, kRenderSize.height,
                                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
        if (format == VK_FORMAT_D16_UNORM) {
            fill(view.depth, uint16_t{0xFFFF / 5});
        } else if (format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D32_SFLOAT_S8_UINT) {
            fill(view.depth, 0.2F);
        } else {
            fill(view.depth, uint32_t{0xFFFFFF / 5});
        }
        view.create();
        const std::array layouts{kReadOnly, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                 VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL, kReadOnly};
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            for (uint32_t index = 0; index < 3; ++index) {
                const vnr_frame frame = view.frame(index);
                vnr_vk_frame images = view.images(commands);
                images.depth = describe(view.depth, layouts[index], layouts[index + 1]);
                check(vnr_vk_record(view.context.get(), &frame, &images));
            }
        });
        EXPECT_LT(mean_difference(view.read_output(), expected), 0.05) << format;
    }
}

}  // namespace
}  // namespace vernier::tests
