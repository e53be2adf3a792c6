#include "generator.hpp"

#include <algorithm>

#include "core/resolution.hpp"
#include "replacement.hpp"
#include "vendor/ffx/images.hpp"

namespace vernier::ffx {
namespace {

vnr_result read_rectangle(const Rectangle& given, vnr_size whole, vnr_offset& offset, vnr_size& size) {
    const bool is_all = given.width == 0 && given.height == 0;
    offset = is_all ? vnr_offset{} : vnr_offset{static_cast<uint32_t>(given.x), static_cast<uint32_t>(given.y)};
    size = is_all ? whole : vnr_size{static_cast<uint32_t>(given.width), static_cast<uint32_t>(given.height)};
    VNR_TRY(check_size(size, "generationRect", whole, "presentColor"));
    return offset.x <= whole.width - size.width && offset.y <= whole.height - size.height
               ? VNR_OK
               : fail(VNR_ERROR_RECTANGLE, "generationRect begins at (%d, %d), and so leaves presentColor.", given.x,
                      given.y);
}

}  // namespace

Code Generator::init(const Header& desc) {
    const auto* create = as<CreateGenerator>(desc);
    if (create == nullptr) {
        return Code::kUnknownType;
    }
    const auto* backend = find_in_chain<VulkanBackend>(desc);
    if (backend == nullptr) {
        voice().say(Severity::kError, "The descriptor's chain has no ffxCreateBackendVKDesc.");
        return Code::kError;
    }
    return answer(start(*create, *backend));
}

vnr_result Generator::start(const CreateGenerator& desc, const VulkanBackend& backend) {
    made_with_ = desc;
    VNR_TRY(check_size(desc.display_size, "displaySize"));
    VNR_TRY(check_size(desc.max_render_size, "maxRenderSize"));
    VNR_TRY(gpu_.init(backend, callbacks()));
    VNR_TRY(read_memory(nullptr));  // which fails if the device cannot interpolate
    for (Prepared& prepared : prepared_) {
        VNR_TRY(gpu_.create_image(VK_FORMAT_R32_SFLOAT, desc.max_render_size, prepared.depth));
        VNR_TRY(gpu_.create_image(VK_FORMAT_R16G16_SFLOAT, desc.max_render_size, prepared.motion));
    }
    return VNR_OK;
}

vnr_context_desc Generator::context_desc(const Shape& shape) const {
    vnr_context_desc desc{.display_size = made_with_.display_size,
                          .max_render_size = made_with_.max_render_size,
                          .conventions = input_conventions(made_with_.flags & ~kMotionAtDisplaySize),
                          .options = {.motion = shape.has_vectors ? VNR_MOTION_IMAGE : VNR_MOTION_CAMERA},
                          .frames_in_flight = kDispatchesInFlight,
                          .interpolation = shape.has_vectors ? VNR_INTERPOLATION_FULL : VNR_INTERPOLATION_COLOR,
                          .ui = shape.finds_ui ? VNR_UI_FOUND : VNR_UI_NONE};
    desc.conventions.color = shape.hdr ? VNR_COLOR_HDR : VNR_COLOR_TONE_MAPPED;
    return desc;
}

vnr_result Generator::read_memory(MemoryUse* use) const {
    const Shape shape =
        interpolator_ ? interpolator_->shape : Shape{format_for_copy(format_of({.format = made_with_.format}))};
    const vnr_context_desc desc = context_desc(shape);
    const vnr_vk_context_desc vk_desc = gpu_.context_desc(shape.output_format);
    vnr_vk_requirements needs{};
    VNR_TRY(vnr_vk_context_requirements(&gpu_.device(), &desc, &vk_desc, &needs));
    const uint64_t color_bytes = uint64_t{desc.display_size.width} * desc.display_size.height *
                                 (is_float(shape.color_format) ? sizeof(uint64_t) : sizeof(uint32_t));
    const uint64_t copies =
        2 * (prepared_[0].depth.bytes + prepared_[0].motion.bytes + color_bytes * (shape.finds_ui ? 2 : 1));
    give(use, {needs.persistent_memory.size + needs.scratch_memory.size + copies, needs.scratch_memory.size});
    return VNR_OK;
}

Code Generator::configure(const Header& desc) {
    const auto* settings = as<ConfigureGenerator>(desc);
    if (settings == nullptr) {
        return Code::kBadParameter;
    }
    if (const auto* distortion = find_in_chain<Distortion>(desc); distortion && distortion->field.image) {
        voice().say(Severity::kWarning, "distortionField is not used. Optical flow follows the distorted picture.");
    }
    if ((settings->flags & ConfigureGenerator::kNoSwapchain) == 0) {
        Replacement* swapchain = Replacement::with_handle(settings->swapchain);
        if (swapchain == nullptr) {
            return answer(fail(VNR_ERROR_VALUE, "swapChain is not one that this library has replaced."));
        }
        swapchain->configure(*settings);
    }
    const std::lock_guard lock(mutex_);
    color_without_ui_ = settings->color_without_ui;
    return Code::kOk;
}

Code Generator::query(Header& desc) {
    const auto* memory = as<GetGeneratorMemory>(desc);
    if (memory == nullptr) {
        return Code::kUnknownType;
    }
    const std::lock_guard lock(mutex_);
    return answer(memory->use == nullptr ? require(nullptr, "gpuMemoryUsageFrameGeneration")
                                         : read_memory(memory->use));
}

Code Generator::dispatch(const Header& desc) {
    const std::lock_guard lock(mutex_);
    if (const auto* preparation = as<Prepare>(desc)) {
        return answer(prepare(*preparation));
    }
    const auto* frame = as<Generate>(desc);
    if (frame == nullptr) {
        return Code::kBadParameter;
    }
    Replacement* swapchain = Replacement::with_output(frame->outputs[0].image);
    return answer(swapchain == nullptr ? generate(*frame) : request(*frame, *swapchain));
}

vnr_result Generator::prepare(const Prepare& desc) {
    VNR_TRY(preparations_.begin(desc.commands));
    const vnr_size size = desc.render_size;
    const vnr_size motion_size = (made_with_.flags & kMotionAtDisplaySize) != 0 ? made_with_.display_size : size;
    vnr_vk_image depth;
    vnr_vk_image motion;
    VNR_TRY(check_size(size, "renderSize", made_with_.max_render_size, "maxRenderSize"));
    VNR_TRY(preparations_.view_input(desc.depth, "depth", depth));
    VNR_TRY(preparations_.view_input(desc.motion, "motionVectors", motion));
    VNR_TRY(check_holds(depth, size, "depth"));
    VNR_TRY(check_holds(motion, motion_size, "motionVectors"));

    Prepared& prepared = prepared_[desc.frame_id % prepared_.size()];
    prepared.frame_id.reset();
    const vec2 to_pixels = vec2{desc.motion_scale.x, desc.motion_scale.y} * to_vec2(size) / to_vec2(motion_size);
    VNR_TRY(preparations_.copy(depth, prepared.depth.to_overwrite(), {size, size}));
    VNR_TRY(
        preparations_.copy(motion, prepared.motion.to_overwrite(), {motion_size, size, {to_pixels.x, to_pixels.y}}));
    prepared.frame_id = desc.frame_id;
    prepared.render_size = size;
    prepared.jitter = usable_jitter(desc.jitter, voice());
    return VNR_OK;
}

bool Generator::has_vectors() const { return prepared_[0].frame_id || prepared_[1].frame_id; }

// A game's menus may skip that call. They then get no generated frames, as a change of context would be dear.
bool Generator::lacks_preparation(uint64_t frame_id) const {
    return has_vectors() && prepared_[frame_id % prepared_.size()].frame_id != frame_id;
}

void Generator::add_vectors(uint64_t frame_id, vnr_frame& frame, vnr_vk_image& depth, vnr_vk_image& motion) const {
    const Prepared& prepared = prepared_[frame_id % prepared_.size()];
    frame.render_size = prepared.render_size;
    frame.jitter = prepared.jitter;
    depth = prepared.depth.to_read();
    motion = prepared.motion.to_read();
}

vnr_result Generator::request(const Generate& desc, Replacement& swapchain) {
    vnr_offset offset{};
    vnr_size size{};
    VNR_TRY(read_rectangle(desc.rectangle, desc.color.size, offset, size));
    if (lacks_preparation(desc.frame_id)) {
        return VNR_OK;
    }
    // The presenter takes whole frames, with which the vectors of a rectangle would not line up.
    const bool follows_vectors = has_vectors() && size == desc.color.size;
    Request request{.context = context_desc({.has_vectors = follows_vectors}),
                    .frame = {.exposure = 1, .reset = desc.reset || last_requested_id_ != desc.frame_id - 1}};
    if (follows_vectors) {
        add_vectors(desc.frame_id, request.frame, request.depth, request.motion);
    }
    swapchain.request(request);
    last_requested_id_ = desc.frame_id;
    return VNR_OK;
}

vnr_result Generator::fit_interpolator(const Shape& shape) {
    if (interpolator_ && interpolator_->shape == shape) {
        return VNR_OK;
    }
    auto made = std::make_unique<Interpolator>();
    made->shape = shape;
    const vnr_context_desc desc = context_desc(shape);
    const vnr_vk_context_desc vk_desc = gpu_.context_desc(shape.output_format);
    VNR_TRY(vnr_vk_context_create(&gpu_.device(), &desc, &vk_desc, out(made->context)));
    for (size_t turn = 0; turn < made->colors.size(); ++turn) {
        VNR_TRY(gpu_.create_image(shape.color_format, desc.display_size, made->colors[turn]));
        if (shape.finds_ui) {
            VNR_TRY(gpu_.create_image(shape.color_format, desc.display_size, made->colors_with_ui[turn]));
        }
    }
    frames_.retire(std::exchange(interpolator_, std::move(made)));
    return VNR_OK;
}

vnr_result Generator::keep_colors(const vnr_vk_image& shown, const vnr_vk_image& without_ui, vnr_offset offset,
                                  bool reset, vnr_vk_frame& images) {
    const size_t turn = interpolator_->turn ^= 1U;
    const auto keep = [&](const vnr_vk_image& given, const std::array<OwnImage, 2>& copies, vnr_vk_image& current,
                          vnr_vk_image& previous) {
        current = copies[turn].to_read();
        previous = reset ? vnr_vk_image{} : copies[turn ^ 1U].to_read();
        current.offset = previous.offset = offset;
        return frames_.copy(given, copies[turn].to_overwrite(), {shown.size, shown.size});
    };
    if (!interpolator_->shape.finds_ui) {
        return keep(shown, interpolator_->colors, images.color, images.previous_color);
    }
    VNR_TRY(keep(without_ui, interpolator_->colors, images.color, images.previous_color));
    return keep(shown, interpolator_->colors_with_ui, images.ui, images.previous_ui);
}

vnr_result Generator::generate(const Generate& desc) {
    VNR_TRY(frames_.begin(desc.commands));
    const uint32_t count = std::max(desc.output_count, 1U);  // AMD's library makes one, whatever the number
    if (count > Generate::kMostOutputs) {
        return fail(VNR_ERROR_VALUE, "numGeneratedFrames is %u, more than %u.", count, Generate::kMostOutputs);
    }
    vnr_vk_image shown;
    vnr_vk_image without_ui;
    std::array<vnr_vk_image, Generate::kMostOutputs> outputs{};
    vnr_frame frame{.exposure = 1};
    vnr_offset offset{};
    VNR_TRY(require(desc.color.image, "presentColor"));
    VNR_TRY(check_size(desc.color.size, "presentColor", made_with_.display_size, "displaySize"));
    VNR_TRY(read_rectangle(desc.rectangle, desc.color.size, offset, frame.display_size));
    VNR_TRY(frames_.view_input(desc.color, "presentColor", shown));
    VNR_TRY(frames_.view_input(color_without_ui_, "HUDLessColor", without_ui));
    const bool finds_ui = without_ui.image != VK_NULL_HANDLE;
    VNR_TRY(finds_ui ? check_holds(without_ui, shown.size, "HUDLessColor") : VNR_OK);
    for (uint32_t index = 0; index < count; ++index) {
        VNR_TRY(frames_.view_output(desc.outputs[index], "outputs", outputs[index]));
        VNR_TRY(check_holds(outputs[index], shown.size, "outputs"));
    }

    if (lacks_preparation(desc.frame_id)) {
        for (uint32_t index = 0; index < count; ++index) {
            VNR_TRY(frames_.copy(shown, outputs[index], {shown.size, shown.size}));
        }
        return VNR_OK;
    }
    VNR_TRY(fit_interpolator({.color_format = format_for_copy(shown.format),
                              .output_format = outputs[0].format,
                              .hdr = is_float(shown.format) && desc.transfer != Generate::kPq,
                              .finds_ui = finds_ui,
                              .has_vectors = has_vectors()}));

    const std::optional<uint64_t> last_id = std::exchange(interpolator_->last_frame_id, std::nullopt);
    frame.reset = desc.reset || last_id != desc.frame_id - 1;
    vnr_vk_frame images{.command_buffer = desc.commands};
    VNR_TRY(keep_colors(shown, without_ui, offset, frame.reset, images));
    if (has_vectors()) {
        add_vectors(desc.frame_id, frame, images.depth, images.motion);
    }
    for (uint32_t index = 0; index < count; ++index) {
        images.output = outputs[index];
        if (frame.display_size != shown.size) {  // the bars round the rectangle
            VNR_TRY(frames_.copy(shown, images.output, {shown.size, shown.size}));
            images.output.before = images.output.after;
        }
        images.output.offset = offset;
        frame.moment = static_cast<float>(index + 1) / static_cast<float>(count + 1);
        frame.same_frames = index > 0;
        VNR_TRY(vnr_vk_record(interpolator_->context.get(), &frame, &images));
    }
    interpolator_->last_frame_id = desc.frame_id;
    return VNR_OK;
}

}  // namespace vernier::ffx
