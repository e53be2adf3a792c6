// Pre-rotated outputs, against the upright picture turned on the CPU.
#include <algorithm>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

using ByteTexel = std::array<uint8_t, 4>;
using Adjust = std::function<void(uint32_t index, vnr_frame& frame)>;

constexpr vnr_offset kTurnedOffset{5, 3};
constexpr vnr_size kImageSize{58, 54};
constexpr ByteTexel kSurround{1, 2, 3, 4};

// Where a pixel of the upright picture goes. The specification turns clockwise.
vnr_offset place_of(uint32_t x, uint32_t y, VkSurfaceTransformFlagBitsKHR transform) {
    const uint32_t from_right = kDisplaySize.width - 1 - x;
    const uint32_t from_bottom = kDisplaySize.height - 1 - y;
    switch (transform) {
        case VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR:
            return {from_bottom, x};
        case VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR:
            return {from_right, from_bottom};
        case VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR:
            return {y, from_right};
        default:
            return {x, y};
    }
}

// Two views of one scene: one upright, and one whose rectangle lies rotated within a larger image.
class Pair {
public:
    Pair(const gpu::Device& device, const vnr_device* vernier, Form form)
        : upright(device, vernier, form), rotated(device, vernier, form), device_(device) {}

    void create(VkSurfaceTransformFlagBitsKHR transform) {
        upright.desc.conventions.color = VNR_COLOR_TONE_MAPPED;
        upright.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
        upright.create();
        rotated.desc = upright.desc;
        rotated.desc.max_output_offset = kTurnedOffset;
        rotated.vk_desc = upright.vk_desc;
        rotated.vk_desc.pre_transform = transform;
        rotated.create();
        rotated.output.emplace(device_, gpu::ImageDesc{VK_FORMAT_R8G8B8A8_UNORM, kImageSize.width, kImageSize.height,
                                                       rotated.requirements().output.usage});
    }

    // The camera slides along both axes, so that history is fetched between its texels.
    void expect_alike(uint32_t frame_count, const Adjust& adjust) {
        const std::vector surround(size_t{kImageSize.width} * kImageSize.height, kSurround);
        rotated.output->upload(std::as_bytes(std::span(surround)), VK_IMAGE_LAYOUT_GENERAL);
        for (uint32_t index = 0; index < frame_count; ++index) {
            const auto prepare = [&](vnr_frame& frame, vnr_vk_frame& /*images*/) {
                frame.view[13] = 0.007F * static_cast<float>(index);
                adjust(index, frame);
            };
            upright.step(index, prepare);
            rotated.step(index, [&](vnr_frame& frame, vnr_vk_frame& images) {
                prepare(frame, images);
                images.output.offset = kTurnedOffset;
                images.output.before = {VK_IMAGE_LAYOUT_GENERAL};
                images.draw_ui = draw_rotated_ui;
            });
            SCOPED_TRACE(testing::Message() << "frame " << index << ", transform " << rotated.vk_desc.pre_transform);
            compare(surround);
        }
    }

    View upright;
    View rotated;
    decltype(vnr_vk_frame::draw_ui) draw_rotated_ui = nullptr;
    std::function<bool(vnr_offset)> is_under_ui = [](vnr_offset /*place*/) { return false; };

private:
    // A mirrored coordinate rounds differently, and sharpening magnifies that. A wrong texel would differ by tens.
    void compare(std::vector<ByteTexel> expected) const {
        const std::vector picture = upright.output->read_back_as<ByteTexel>(VK_IMAGE_LAYOUT_GENERAL);
        for (uint32_t y = 0; y < kDisplaySize.height; ++y) {
            for (uint32_t x = 0; x < kDisplaySize.width; ++x) {
                const vnr_offset place = place_of(x, y, rotated.vk_desc.pre_transform);
                expected[(kTurnedOffset.y + place.y) * kImageSize.width + kTurnedOffset.x + place.x] =
                    is_under_ui(place) ? ByteTexel{} : picture[y * kDisplaySize.width + x];
            }
        }
        const std::span bytes = std::as_bytes(std::span(expected));
        const Bytes wanted(bytes.begin(), bytes.end());
        const Bytes got = rotated.read_output();
        int worst = 0;
        for (size_t index = 0; index < got.size(); ++index) {
            worst = std::max(worst, std::abs(std::to_integer<int>(got[index]) - std::to_integer<int>(wanted[index])));
        }
        EXPECT_LE(worst, 6);
        EXPECT_LT(mean_difference(got, wanted), 0.04);  // An H100 reaches 0.028.
    }

    const gpu::Device& device_;
};

void keep(uint32_t /*index*/, vnr_frame& /*frame*/) {}

TEST_P(BackendTest, APreRotatedOutputHoldsTheUprightPictureTurned) {
    const vnr_upscaler& upscaler = *GetParam().upscaler;
    Pair views(device_, vernier_.get(), GetParam());
    vnr_options& options = views.upright.desc.options;
    options.alpha = upscaler.upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE;
    options.sharpen = upscaler.can_sharpen;
    options.still_camera = VNR_STILL_CAMERA_NEVER;
    views.create(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
    views.expect_alike(4, [&](uint32_t index, vnr_frame& frame) {
        frame.sharpness = upscaler.can_sharpen && index == 3 ? 0.5F : 0.0F;
    });
}

TEST_P(FastBackendTest, AResizeTakesANewRotationAndStartsTheHistoryAfresh) {
    Pair views(device_, vernier_.get(), GetParam());
    views.create(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
    views.expect_alike(2, keep);
    for (const auto transform : {VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR, VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR,
                                 VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR}) {
        View& rotated = views.rotated;
        rotated.vk_desc.pre_transform = transform;
        check(vnr_vk_context_resize(rotated.context.get(), &rotated.desc, &rotated.vk_desc));
        check(vnr_vk_context_resize(views.upright.context.get(), &views.upright.desc, &views.upright.vk_desc));
        // The camera stops, for the still form.
        views.expect_alike(4, [](uint32_t index, vnr_frame& frame) {
            frame.view[12] = frame.view[13] = 0.007F * static_cast<float>(std::min(index, 2U));
        });
    }
}

// The single pass leaves its state rotated, and two passes leave it upright.
TEST_P(FastBackendTest, RotatedHistorySurvivesEveryChangeOfForm) {
    const vnr_stage stage = GetParam().stage;
    constexpr vnr_still_camera kMoving = VNR_STILL_CAMERA_NEVER;
    const std::array<vnr_options, 2> forms{
        {{.stage = stage, .passes = VNR_PASSES_ONE, .still_camera = kMoving},
         {.stage = stage, .still_camera = kMoving, .output = VNR_OUTPUT_OFF_SCREEN, .sharpen = true}}};
    Pair views(device_, vernier_.get(), GetParam());
    views.upright.desc.options = forms[0];
    views.upright.desc.other_options = &forms[1];
    views.upright.desc.other_option_count = 1;
    views.create(VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR);
    views.expect_alike(6, [&](uint32_t index, vnr_frame& frame) {
        frame.options = &forms[index / 2 % 2];
        frame.sharpness = frame.options->sharpen ? 0.5F : 0.0F;
    });
}

TEST_P(FastBackendTest, TheSinglePassAloneFindsItsRotatedState) {
    for (const vnr_output_pass output : {VNR_OUTPUT_FINAL_BLIT, VNR_OUTPUT_OFF_SCREEN}) {
        Pair views(device_, vernier_.get(), GetParam());
        views.upright.desc.options.passes = VNR_PASSES_ONE;
        views.upright.desc.options.still_camera = VNR_STILL_CAMERA_NEVER;
        views.upright.desc.options.output = output;
        views.create(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
        views.expect_alike(4, keep);
    }
}

TEST_P(FastBackendTest, DebugViewsTurnWithThePicture) {
    Pair views(device_, vernier_.get(), GetParam());
    views.upright.desc.options.passes = VNR_PASSES_TWO;
    views.upright.desc.options.still_camera = VNR_STILL_CAMERA_NEVER;
    views.upright.desc.options.output = VNR_OUTPUT_OFF_SCREEN;
    views.upright.desc.debug_views = true;
    views.create(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
    views.expect_alike(3, [](uint32_t index, vnr_frame& frame) {
        frame.debug_view = index == 1 ? VNR_DEBUG_VIEW_MOTION : VNR_DEBUG_VIEW_REPROJECTED;
    });
}

TEST_P(FastBackendTest, TheUiDrawsOverTheRotatedRectangle) {
    if (GetParam().stage != VNR_STAGE_FRAGMENT) {
        GTEST_SKIP();
    }
    // These rows lie beyond the upright picture's height.
    constexpr uint32_t kBarHeight = 8;
    constexpr uint32_t kBarTop = kDisplaySize.width - kBarHeight;
    Pair views(device_, vernier_.get(), GetParam());
    views.upright.vk_desc.ui_subpass = true;
    views.create(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
    views.is_under_ui = [](vnr_offset place) { return place.y >= kBarTop; };
    views.draw_rotated_ui = [](void* /*user*/, VkCommandBuffer commands, uint32_t /*render_pass_index*/) {
        const VkClearAttachment zero{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
        const VkClearRect bar{{{kTurnedOffset.x, kTurnedOffset.y + kBarTop}, {kDisplaySize.height, kBarHeight}}, 0, 1};
        vkCmdClearAttachments(commands, 1, &zero, 1, &bar);
    };
    views.expect_alike(3, keep);
}

}  // namespace
}  // namespace vernier::tests
