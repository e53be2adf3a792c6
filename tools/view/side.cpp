#include "view/side.hpp"

#include "cli/network_option.hpp"
#include "runner/describe.hpp"

namespace vernier::tools::view {
namespace {

const vnr_upscaler& bilinear() { return *vnr_upscaler_find("vernier.bilinear"); }

std::optional<vnr_timings> timings_of(const std::optional<render::LiveUpscaler>& upscaler, uint64_t frame_number) {
    vnr_timings timings{};
    if (!upscaler || vnr_context_timings(upscaler->context(), frame_number, &timings) != VNR_OK) return std::nullopt;
    return timings;
}

// For work that only measures. The upscale that follows reports what is wrong with a frame.
void unless_refused(const std::function<void()>& measure) {
    try {
        measure();
    } catch (const Error&) {
        return;
    }
}

void copy(VkCommandBuffer commands, const gpu::Image& source, const gpu::Image& destination) {
    constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kWritten = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr VkImageSubresourceLayers kTopLevel = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy whole = {kTopLevel, {}, kTopLevel, {}, {source.desc().width, source.desc().height, 1}};
    source.transition(commands, render::kRestingLayout, kRead);
    destination.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, kWritten);
    vkCmdCopyImage(commands, source.handle(), kRead, destination.handle(), kWritten, 1, &whole);
    source.transition(commands, kRead, render::kRestingLayout);
    destination.transition(commands, kWritten, render::kRestingLayout);
}

}  // namespace

bool Side::asks_anew(const SideSettings& settings, Size display_size, SizeRange render_sizes) const {
    if (!picture_ || render::size_of(*picture_) != display_size || settings.technique != settings_.technique ||
        settings.options != settings_.options) {
        return true;
    }
    return settings.technique.is_auto() &&
           (settings.budget_milliseconds != settings_.budget_milliseconds || render_sizes != render_sizes_);
}

bool Side::needs_debug_views(const SideSettings& settings) const {
    return settings.debug_view != VNR_DEBUG_VIEW_NONE && !with_debug_views_;
}

bool Side::must_rebuild(const SideSettings& settings, Size display_size, SizeRange render_sizes) const {
    return asks_anew(settings, display_size, render_sizes) || needs_debug_views(settings) ||
           (auto_ && !same_shaders(auto_->pick().choice, running_));
}

void Side::configure(const SideSettings& settings, Size display_size, SizeRange render_sizes) {
    const bool rebuilds = must_rebuild(settings, display_size, render_sizes);
    const bool asks = asks_anew(settings, display_size, render_sizes);
    if (settings.technique != settings_.technique || settings.options != settings_.options ||
        needs_debug_views(settings)) {
        context_.reset();
        with_debug_views_ = settings.debug_view != VNR_DEBUG_VIEW_NONE;
    }
    settings_ = settings;
    render_sizes_ = render_sizes;
    if (!rebuilds) return;

    tone_mapper_.reset();
    floor_.reset();
    if (!picture_ || render::size_of(*picture_) != display_size) picture_ = render::make_output(device_, display_size);
    problem_.clear();
    try {
        const vnr_auto_candidate before = running_;
        if (asks) choose();
        if (auto_) running_ = auto_->pick().choice;
        if (!same_shaders(before, running_)) context_.reset();
        if (context_) {
            context_->resize(describe(*upscaler(), options_in_use()));
        } else if (upscaler() != nullptr) {
            context_.emplace(device_, vernier_, describe(*upscaler(), options_in_use()));
        }
    } catch (const Error& error) {
        context_.reset();
        problem_ = error.what();
    }
}

void Side::choose() {
    auto_.reset();
    running_ = {.upscaler = settings_.technique.upscaler};
    if (!settings_.technique.is_auto()) return;
    running_.upscaler = &bilinear();  // Should auto refuse the question.
    vnr_context_desc desc = describe(*vnr_upscaler_find("vernier.quality"), settings_.options);
    desc.max_render_size = tools::to_api(render_sizes_.largest);
    auto_.emplace(device_, vernier_, desc, settings_.budget_milliseconds, render_sizes_.smallest);
}

Options Side::options_in_use() const {
    Options options = content_.within_reach(settings_.options);
    if (upscaler() != nullptr && upscaler()->compute_only) options.stage = VNR_STAGE_COMPUTE;
    if (auto_) {
        options.stage = running_.options.stage;
        options.precision = running_.options.precision;
        options.fetch = running_.options.fetch;
        options.passes = running_.options.passes;
    }
    return options;
}

std::optional<vnr_auto_pick> Side::auto_pick() const { return auto_ ? std::optional(auto_->pick()) : std::nullopt; }

vnr_debug_view Side::debug_view() const {
    const bool has_it = upscaler() != nullptr && vnr_upscaler_has_debug_view(upscaler(), settings_.debug_view);
    return has_it ? settings_.debug_view : VNR_DEBUG_VIEW_NONE;
}

void Side::prepare() {
    if (auto_) auto_->prepare();
}

bool Side::tone_mapped() const { return upscaler() != nullptr && options_in_use().color == VNR_COLOR_TONE_MAPPED; }

vnr_context_desc Side::describe(const vnr_upscaler& upscaler, const Options& options) const {
    const Sequence* sequence = content_.sequence();
    vnr_context_desc desc = {
        .upscaler = &upscaler,
        .display_size = tools::to_api(render::size_of(*picture_)),
        .conventions = describe_conventions(sequence != nullptr ? sequence->depth : DepthConvention()),
        .options = to_api(content_.within_reach(options), upscaler),
        .frames_in_flight = kFramesInFlight,
        .timers = true,
        .debug_views = with_debug_views_};
    desc.conventions.color = static_cast<vnr_color>(content_.within_reach(options).color);
    if (settings_.network != nullptr) settings_.network->apply_to(desc);
    return desc;
}

vnr_frame Side::describe(const render::LiveFrame& frame, FrameNumbers numbers) const {
    vnr_frame described = describe_frame(frame.parameters);
    if (settings_.options.metered != 0) described.exposure = 0;
    described.frame_number = numbers.recorded;
    described.completed_frame = numbers.completed;
    return described;
}

render::LiveFrame Side::adapt(VkCommandBuffer commands, render::LiveFrame frame) {
    const bool is_tone_mapped_already = content_.sequence() != nullptr && content_.sequence()->tone_mapped;
    if (tone_mapped() && !is_tone_mapped_already) {
        if (!tone_mapper_) tone_mapper_.emplace(device_, *frame.color);
        frame.color = &tone_mapper_->make(commands, frame.parameters.render_size, frame.parameters.exposure);
    }
    return frame;
}

void Side::upscale(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers) {
    shown_ = frame.parameters;
    if (upscaler() == nullptr) {
        problem_ = frame.color == nullptr ? "This frame has no reference." : "";
        if (frame.color != nullptr) copy(commands, *frame.color, *picture_);
    } else if (context_) {
        vnr_frame described = describe(frame, numbers);
        described.sharpness = upscaler()->can_sharpen ? settings_.sharpness : 0;
        described.debug_view = debug_view();
        described.reset |= !problem_.empty();
        try {
            context_->record(commands, described, frame, *picture_);
            problem_.clear();
        } catch (const Error& error) {
            problem_ = error.what();
        }
    }
    if (!problem_.empty()) render::clear_to_black(commands, *picture_);
}

void Side::run_floor(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers) {
    if (!context_) return;
    unless_refused([&] {
        if (!floor_) floor_.emplace(device_, vernier_, describe(bilinear(), options_in_use()));
        floor_->record(commands, describe(frame, numbers), frame, *picture_);
    });
}

void Side::run_trials(VkCommandBuffer commands, const render::LiveFrame& frame, FrameNumbers numbers) {
    if (auto_) unless_refused([&] { auto_->run_trials(commands, describe(frame, numbers), frame, *picture_); });
}

std::optional<vnr_timings> Side::timings(uint64_t frame_number) const { return timings_of(context_, frame_number); }
std::optional<vnr_timings> Side::floor_timings(uint64_t frame_number) const { return timings_of(floor_, frame_number); }

}  // namespace vernier::tools::view
