#include <algorithm>
#include <future>

#include "view/content.hpp"

namespace vernier::tools::view {
namespace {

// An image that takes a new picture in its top left corner on every frame.
template <typename Picture>
class StreamedImage {
public:
    StreamedImage(const gpu::Device& device, VkFormat format, Size size)
        : image_(device, {format, size.width, size.height}) {
        for (uint32_t slot = 0; slot < kFramesInFlight; ++slot) {
            staging_.emplace_back(device, image_.byte_size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        }
    }

    // At most once a frame.
    const gpu::Image* upload(VkCommandBuffer commands, const Picture& picture) {
        const gpu::Buffer& staging = staging_[uploads_++ % staging_.size()];
        const size_t row_bytes = picture.bytes().size() / picture.size().height;
        const size_t pitch = image_.byte_size() / image_.desc().height;
        for (size_t row = 0; row < picture.size().height; ++row) {
            std::memcpy(&staging.bytes()[row * pitch], &picture.bytes()[row * row_bytes], row_bytes);
        }
        image_.copy_from(commands, staging, render::kRestingLayout);
        return &image_;
    }

private:
    gpu::Image image_;
    std::vector<gpu::Buffer> staging_;
    size_t uploads_ = 0;
};

size_t count_frames_with(const Sequence& sequence, std::filesystem::path FrameFiles::*file) {
    return std::ranges::count_if(sequence.frames, [&](const Frame& frame) { return !(frame.files.*file).empty(); });
}

class SequenceContent final : public Content {
public:
    SequenceContent(const gpu::Device& device, const Sequence& sequence)
        : sequence_(sequence),
          frames_with_motion_(count_frames_with(sequence, &FrameFiles::motion)),
          has_masks_(count_frames_with(sequence, &FrameFiles::reactive) > 0),
          color_(device, VK_FORMAT_R16G16B16A16_SFLOAT, render_sizes_of(sequence).largest),
          depth_(device, VK_FORMAT_R32_SFLOAT, render_sizes_of(sequence).largest),
          motion_(device, VK_FORMAT_R16G16_SFLOAT, render_sizes_of(sequence).largest),
          reactive_(device, VK_FORMAT_R16_SFLOAT, render_sizes_of(sequence).largest),
          reference_(device, VK_FORMAT_R16G16B16A16_SFLOAT, sequence.display_size) {}

    [[nodiscard]] const Sequence* sequence() const override { return &sequence_; }

    [[nodiscard]] Options within_reach(Options options) const override {
        if (frames_with_motion_ == 0) options.motion = VNR_MOTION_CAMERA;
        // A frame without vectors is then one without moving objects.
        const bool has_gaps = frames_with_motion_ < sequence_.frames.size() || sequence_.motion_only_on_objects;
        if (has_gaps && options.motion == VNR_MOTION_IMAGE) options.motion = VNR_MOTION_OBJECTS;
        if (sequence_.tone_mapped) options.color = VNR_COLOR_TONE_MAPPED;
        if (!has_masks_) options.reactive_mask = 0;
        return options;
    }

    void resize(Size /*display_size*/) override {}

    void begin_frame(VkCommandBuffer commands, const Tick& tick) override {
        index_ = tick.index % sequence_.frames.size();
        Files files = ahead_.valid() && ahead_index_ == index_ ? ahead_.get() : read(index_, false);
        ahead_index_ = (index_ + 1) % sequence_.frames.size();
        ahead_ = std::async(std::launch::async, &SequenceContent::read, this, ahead_index_, native_.has_value());

        frame_ = {sequence_.frames[index_].parameters, color_.upload(commands, files.inputs.color),
                  depth_.upload(commands, files.inputs.depth), motion_.upload(commands, files.inputs.motion),
                  reactive_.upload(commands, files.inputs.reactive)};
        frame_.parameters.reset |= index_ == 0;
        read_reference_ = std::move(files.reference);
        native_.reset();
    }

    render::LiveFrame inputs(VkCommandBuffer /*commands*/, const vnr_upscaler& /*upscaler*/,
                             Size /*render_size*/) override {
        return frame_;
    }

    render::LiveFrame native(VkCommandBuffer commands) override {
        if (!native_) {
            native_ = {frame_.parameters};
            native_->parameters.render_size = sequence_.display_size;
            if (has_reference(index_)) {
                if (read_reference_.empty()) read_reference_ = read_reference(sequence_, index_);
                native_->color = reference_.upload(commands, read_reference_);
            }
        }
        return *native_;
    }

private:
    struct Files {
        FrameImages inputs;
        ColorImage reference;
    };

    [[nodiscard]] bool has_reference(size_t index) const { return !sequence_.frames[index].files.reference.empty(); }

    [[nodiscard]] Files read(size_t index, bool with_reference) const {
        Files files = {read_frame_images(sequence_, index)};
        const Size size = files.inputs.color.size();
        if (files.inputs.motion.empty()) files.inputs.motion = MotionImage(size, VNR_NO_MOTION);
        if (files.inputs.reactive.empty()) files.inputs.reactive = MaskImage(size);
        if (with_reference && has_reference(index)) files.reference = read_reference(sequence_, index);
        return files;
    }

    const Sequence& sequence_;
    size_t frames_with_motion_;
    bool has_masks_;
    StreamedImage<ColorImage> color_;
    StreamedImage<DepthImage> depth_;
    StreamedImage<MotionImage> motion_;
    StreamedImage<MaskImage> reactive_;
    StreamedImage<ColorImage> reference_;
    size_t index_ = 0;
    render::LiveFrame frame_;
    ColorImage read_reference_;
    std::optional<render::LiveFrame> native_;  // Once it has been asked for in this frame.
    size_t ahead_index_ = 0;
    std::future<Files> ahead_;
};

}  // namespace

SizeRange render_sizes_of(const Sequence& sequence) {
    SizeRange range = {sequence.frames.front().parameters.render_size};
    for (const Frame& frame : sequence.frames) {
        const Size size = frame.parameters.render_size;
        range = {{std::min(range.smallest.width, size.width), std::min(range.smallest.height, size.height)},
                 {std::max(range.largest.width, size.width), std::max(range.largest.height, size.height)}};
    }
    return range;
}

std::unique_ptr<Content> make_content(const gpu::Device& device, const Sequence& sequence) {
    return std::make_unique<SequenceContent>(device, sequence);
}

}  // namespace vernier::tools::view
