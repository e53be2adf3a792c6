#include "runner/picture_runner.hpp"

#include "runner/describe.hpp"

namespace vernier::tools {
namespace {

// By Sample. Never sRGB formats: spatial upscalers are made for colour as it is encoded for the display.
constexpr std::array kSampleFormats = {Format::kRgba8, Format::kRgba16, Format::kRgba16f, Format::kRgba32f};

bool is(const std::unique_ptr<Texture>& texture, Format format, Size size) {
    return texture && texture->desc().format == format && texture->desc().size == size;
}

// This thread's use of the device.
class Turn {
public:
    Turn(std::mutex& mutex, Device& device) : lock_(mutex), device_(device) {}
    ~Turn() { device_.leave_thread(); }

private:
    std::lock_guard<std::mutex> lock_;
    Device& device_;
};

}  // namespace

PictureRunner::PictureRunner(Device& device, const vnr_context_desc& desc, float sharpness)
    : device_(device), desc_(desc), sharpness_(sharpness) {
    device.leave_thread();
}

Context& PictureRunner::prepare(const Pixels& source, Size size) {
    const Sample sample = source.sample();
    const Format format = kSampleFormats.at(static_cast<size_t>(sample));
    if (is(input_, format, source.size()) && is(output_, format, size)) return *contexts_.at(sample);
    if (!device_.has(format)) {
        throw std::runtime_error(device_.properties().api + " has no texture format for samples of this many bits");
    }
    input_.reset();
    output_.reset();
    desc_.display_size = to_api(size);
    desc_.max_render_size = to_api(source.size());
    desc_.conventions.color = is_linear(sample) ? VNR_COLOR_HDR : VNR_COLOR_TONE_MAPPED;
    if (contexts_.contains(sample)) {
        contexts_.at(sample)->resize(desc_);
    } else {
        contexts_.emplace(sample, device_.create_context(desc_, format));
    }
    input_ = device_.create_texture({format, source.size()});
    output_ = device_.create_texture({format, size, output_use(desc_)});
    return *contexts_.at(sample);
}

Pixels PictureRunner::run(const Pixels& source, Size size) {
    Pixels result(size, source.sample());
    const Turn turn(turn_, device_);
    Context& context = prepare(source, size);
    input_->upload(source.bytes());
    context.record({.exposure = 1, .sharpness = sharpness_},
                   {.color = {input_.get()}, .output = {.texture = output_.get(), .overwritten = true}});
    output_->read_back(result.bytes());
    return result;
}

}  // namespace vernier::tools
