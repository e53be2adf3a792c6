#include "picture/picture_test.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "metrics/metrics.hpp"
#include "support/weights_file.hpp"

namespace vernier::tests {
namespace {

bool is_any(const vnr_upscaler& /*upscaler*/) { return true; }
bool is_trained(const vnr_upscaler& upscaler) { return upscaler.temporal && !is_rival(upscaler); }

tools::DisplayImage shown_difference(const ColorImage& a, const ColorImage& b) {
    return tools::difference(tools::to_display(a, 1), tools::to_display(b, 1));
}

double dot(const tools::DisplayImage& a, const tools::DisplayImage& b) {
    return std::inner_product(a.values().begin(), a.values().end(), b.values().begin(), 0.0);
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryUpscaler, testing::ValuesIn(forms_where(is_any)), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, TemporalUpscaler, testing::ValuesIn(forms_where(&vnr_upscaler::temporal)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, TrainedUpscaler, testing::ValuesIn(forms_where(is_trained)),
                         testing::PrintToStringParamName());

std::vector<Form> all_forms() {
    std::vector<Form> forms;
    for (const vnr_upscaler* upscaler : upscalers()) {
        if (!upscaler->compute_only) {
            forms.push_back({upscaler, VNR_STAGE_FRAGMENT});
        }
        if (upscaler->takes_weights ? on_vulkan() : has_compute()) {
            forms.push_back({upscaler, VNR_STAGE_COMPUTE});
        }
    }
    return forms;
}

std::vector<Form> forms_where(const std::function<bool(const vnr_upscaler&)>& test) {
    std::vector<Form> found = all_forms();
    std::erase_if(found, [&](const Form& form) {
        return !test(*form.upscaler) ||
               (form.upscaler == vnr_upscaler_find("sgsr2-3pass") && form.stage == VNR_STAGE_FRAGMENT);
    });
    return found;
}

std::unique_ptr<Device> open_device_for(const vnr_upscaler& upscaler) {
    tools::DeviceOptions options = test_device_options();
    options.prefer_float16 = upscaler.takes_weights;
    return tools::open_device(options);
}

vnr_context_desc with_tested_weights(vnr_context_desc desc) {
    const char* path = std::getenv("VERNIER_TEST_WEIGHTS");
    if (path != nullptr && desc.upscaler != nullptr && desc.upscaler->takes_weights && desc.weights == nullptr) {
        static const std::string kBytes = WeightsFile(path).bytes();
        give_weights(desc, kBytes);
    }
    return desc;
}

bool is_rival(const vnr_upscaler& upscaler) {
    const std::string_view id = upscaler.id;
    return id.starts_with("vernier.sgsr2") || id == "vernier.fsr1" || id == "vernier.nis";
}

std::ostream& operator<<(std::ostream& stream, const Form& form) {
    std::string name = form.upscaler->id;
    std::ranges::replace(name, '-', '_');
    return stream << name.substr(name.rfind('.') + 1) << (form.stage == VNR_STAGE_COMPUTE ? "_compute" : "_fragment");
}

Player::Player(Device& device, const vnr_context_desc& desc, Format output_format)
    : desc_(desc), runner_(device, with_tested_weights(desc), output_format) {}

ColorImage Player::step(const Input& input) { return runner_.run(input.frame, input.images, input.edit); }

Clip Player::play(const TestScene& scene, int frames, const Alteration& alter) {
    Clip clip;
    for (int frame = 0; frame < frames; ++frame) {
        Input input = scene.input(frame, desc_);
        if (alter) {
            alter(input, frame);
        }
        clip.push_back(step(input));
    }
    return clip;
}

HostImage::HostImage(Device& device, Format format, Size size, tools::TextureUse use)
    : texture_(device.create_texture({format, size, use})) {}

void move_exposure_to(const HostImage& image, Input& input) {
    image.upload(std::as_bytes(std::span(&input.frame.exposure, 1)));
    input.frame.exposure = 0;
    input.edit = [&image](FrameTextures& frame) { frame.exposure = image.describe(); };
}

vnr_result result_of(const std::function<void()>& attempt) {
    try {
        attempt();
        return VNR_OK;
    } catch (const Error& error) {
        return error.result();
    }
}

double psnr(const ColorImage& picture, const ColorImage& truth) {
    return tools::psnr(shown_difference(picture, truth));
}

float largest_difference(const ColorImage& a, const ColorImage& b) {
    const tools::DisplayImage difference = shown_difference(a, b);
    float largest = 0;
    for (const float value : difference.values()) {
        largest = std::isnan(value) ? INFINITY : std::max(largest, std::abs(value));
    }
    return largest;
}

double remnant(const ColorImage& picture, const ColorImage& before, const ColorImage& after) {
    const tools::DisplayImage change = shown_difference(before, after);
    return dot(shown_difference(picture, after), change) / dot(change, change);
}

bool same_bytes(const ColorImage& a, const ColorImage& b) {
    return a.size() == b.size() && std::memcmp(a.bytes().data(), b.bytes().data(), a.bytes().size()) == 0;
}

bool is_finite_and_not_negative(const ColorImage& picture) {
    return std::ranges::all_of(picture.values(), [](tools::Half value) { return value.isFinite() && value >= 0; });
}

void scale_color(ColorImage& picture, float factor) {
    for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
        for (int channel = 0; channel < 3; ++channel) {
            picture.at(x, y, channel) *= factor;
        }
    });
}

}  // namespace vernier::tests
