#include "core/pass_list/list_context.hpp"

#include "core/image_checks.hpp"

namespace vernier::pass_list {
namespace {

// The host knows its own limits, and sees every size before it creates anything.
struct AnyDevice {
    static vnr_size largest_image(const ImageUse& /*use*/) { return {UINT32_MAX, UINT32_MAX}; }
};

vnr_list_image describe_use(const char* name, const ImageUse& use) {
    return {.name = name, .sampled = use.sampled, .drawn = use.drawn, .stored = use.stored, .filtered = use.filtered};
}

Placements placements_of(const vnr_list_frame& frame) {
    const std::array<vnr_list_place, kHostImageCount> places{
        frame.color,        frame.depth,  frame.motion,         frame.reactive, frame.exposure,
        frame.opaque_color, frame.output, frame.previous_color, frame.ui,       frame.previous_ui};
    Placements placements;
    for (size_t image = 0; image < places.size(); ++image) {
        if (places[image].size != vnr_size{}) {
            placements[image] = {places[image].size, places[image].offset, image == kOutputImage && frame.in_place};
        }
    }
    return placements;
}

Placements tight_placements(const Setup& setup) {
    const Frame largest{.display_size = setup.capacity().display_size, .render_size = setup.capacity().render_size};
    Placements placements;
    for (const Image* image : kHostImages) {
        if (setup.needs(setup.choices()[0], image->host)) {
            placements[image->host] = Placement{.image_size = rectangle_size(setup, largest, image->host)};
        }
    }
    return placements;
}

vnr_result check_equal_targets(const Pass& pass, const Frame& frame) {
    const Image* first = nullptr;
    for (const Binding& binding : pass.bindings) {
        if (!binding.writes() || !binding.applies_in(frame.variant)) {
            continue;
        }
        first = first == nullptr ? binding.image : first;
        const vnr_size wanted = frame.region(*first).image_size;
        const vnr_size size = frame.region(*binding.image).image_size;
        if (size != wanted) {
            return fail(VNR_ERROR_SIZE,
                        "\"%s\" would draw to %s (%ux%u) and %s (%ux%u). Set unequal_targets if the API allows that, "
                        "or else use VNR_OUTPUT_OFF_SCREEN and VNR_PASSES_TWO.",
                        pass.name, first->name, wanted.width, wanted.height, binding.image->name, size.width,
                        size.height);
        }
    }
    return VNR_OK;
}

}  // namespace

vnr_result Context::init() {
    VNR_TRY(weights_.create(setup_.core, callbacks));
    for (const Image* image : kHostImages) {
        images_[image_count_++] = describe_use(image->name, setup_.core.host_use(image->host));
    }
    VNR_TRY(copies_.create(AnyDevice{}, setup_.core, [this](Copy& copy, const ImageUse& use, vnr_size size) {
        copy.number = image_count_++;
        vnr_list_image& image = images_[copy.number];
        image = describe_use(use.image->name, use);
        if (use.image->is_buffer()) {
            image.buffer_bytes = setup_.core.capacity().bytes_of(*use.image);
            image.contents = use.image == &kWeights ? weights_.packed().data() : nullptr;
        } else {
            image.format = static_cast<vnr_format>(setup_.format_of(*use.image));
            image.size = size;
        }
        image.persistent = use.image->lifetime != Lifetime::kScratch;
        return VNR_OK;
    }));
    return pipelines_.create(setup_, callbacks);
}

vnr_list_resources Context::resources() const {
    return {.images = images_.data(),
            .image_count = image_count_,
            .pipelines = pipelines_.all().data(),
            .pipeline_count = static_cast<uint32_t>(pipelines_.all().size()),
            .constant_bytes = static_cast<uint32_t>(setup_.core.technique().constant_bytes)};
}

std::optional<uint32_t> Context::number_of(const Binding& binding, const Frame& frame) {
    if (!has_binding(setup_.core.technique(), frame.variant, binding) ||
        (binding.image->lifetime == Lifetime::kHost && !frame.is_given[binding.image->host])) {
        return std::nullopt;
    }
    return binding.image->lifetime == Lifetime::kHost ? uint32_t{binding.image->host}
                                                      : copies_.find(binding, timeline_.parity(frame))->number;
}

vnr_pass Context::describe(const Pass& pass, const Frame& frame, const Work& work) {
    vnr_pass described{.pipeline = pipelines_.index_of(pass, frame.variant)};
    std::optional<uint32_t> stand_in;
    for (const Binding& binding : pass.bindings) {
        stand_in = stand_in || binding.writes() || binding.image->is_buffer() ? stand_in : number_of(binding, frame);
    }
    uint32_t* input = described.inputs;
    uint32_t* target = described.targets;
    uint32_t* buffer = described.buffers;
    for (const Binding& binding : pass.bindings) {
        const std::optional<uint32_t> number = number_of(binding, frame);
        if (binding.image->is_buffer()) {
            *buffer++ = copies_.find(binding, timeline_.parity(frame))->number;
        } else if (!binding.writes()) {
            *input++ = number.value_or(stand_in.value_or(VNR_IMAGE_COLOR));
        } else if (number) {
            *target++ = *number;
        }
    }

    if (pass.stage == VNR_STAGE_COMPUTE) {
        described.group_count = work.size;
    } else {
        described.viewport_offset = work.offset;
        described.viewport_size = work.size;
    }
    const Region output = frame.region(kHostOutput);
    const vnr_size written = pass.stage == VNR_STAGE_COMPUTE ? output.size : work.size;
    described.loads_output =
        pass.writes(kHostOutput, frame.variant) && (frame.variant.keep_alpha || written != output.image_size);
    return described;
}

void Context::describe(Frame frame, vnr_pass_list& list) {
    frame.weights = weights_.numbers();
    const Technique& technique = setup_.core.technique();
    const Plan& plan = plan_.emplace(technique, frame);
    list = {.constants = plan.constants().data(), .form = form_of(frame.variant, setup_.core.inference())};
    for (const Pass& pass : technique.passes) {
        if (pass.runs_in(frame.variant)) {
            list.passes[list.pass_count++] = describe(pass, frame, plan.work(pass));
            list.switches = PipelineKey(pass, frame.variant, UINT32_MAX).switches;
        }
    }
}

vnr_result Context::record(const vnr_frame& frame, const vnr_list_frame& list_frame, vnr_pass_list& list) {
    VNR_TRY(check_reserved(list_frame, "vnr_list_frame"));
    CheckedFrame checked;
    VNR_TRY(timeline_.check(setup_.core, frame, placements_of(list_frame), checked));
    for (const Pass& pass : setup_.core.technique().passes) {
        if (setup_.core.platform().equal_targets && pass.stage == VNR_STAGE_FRAGMENT &&
            pass.runs_in(checked.frame.variant)) {
            VNR_TRY(check_equal_targets(pass, checked.frame));
        }
    }
    if (setup_.language == Language::kGlsl) {
        VNR_TRY(check_output_fits_other_targets(setup_.core.technique(), checked.frame));
    }
    describe(checked.frame, list);
    timeline_.advance(checked);
    warnings.note_frame(setup_.core.technique(), checked);
    return VNR_OK;
}

// The second of two frames, so that it is no reset.
vnr_result Context::list_steady_frame(const vnr_steady_frame& steady, vnr_pass_list& list) {
    VNR_TRY(check_reserved(steady, "vnr_steady_frame"));
    const Placements placements = tight_placements(setup_.core);
    vnr_frame frame{.exposure = steady.no_exposure ? 0.0F : 1.0F, .sharpness = steady.sharpness};
    for (size_t diagonal = 0; diagonal < 16; diagonal += 5) {
        frame.view[diagonal] = frame.projection[diagonal] = 1.0F;
    }
    Timeline timeline;
    CheckedFrame checked;
    VNR_TRY(timeline.check(setup_.core, frame, placements, checked));
    timeline.advance(checked);
    constexpr size_t kTranslationX = 12;
    frame.view[kTranslationX] = steady.still_camera ? 0.0F : 0.01F;
    VNR_TRY(timeline.check(setup_.core, frame, placements, checked));
    describe(checked.frame, list);
    return VNR_OK;
}

vnr_result Context::read_timings(uint64_t /*frame_number*/, vnr_timings& /*timings*/) const {
    return fail(VNR_ERROR_UNSUPPORTED, "A pass list's context has no timers: the host runs its passes.");
}

const Variant* Context::last_variant() const {
    const Frame* frame = timeline_.last_frame();
    return frame == nullptr ? nullptr : &frame->variant;
}

vnr_memory Context::memory() const {
    constexpr std::array<uint64_t, VNR_FORMAT_RGBA32F + 1> kTexelBytes{0, 1, 2, 4, 4, 2, 4, 8, 4, 16};
    vnr_memory memory{.constant_bytes = setup_.core.technique().constant_bytes};
    for (const vnr_list_image& image : std::span(images_).first(image_count_)) {
        (image.persistent ? memory.persistent_bytes : memory.scratch_bytes) +=
            image.buffer_bytes + kTexelBytes[image.format] * image.size.width * image.size.height;
    }
    return memory;
}

}  // namespace vernier::pass_list
