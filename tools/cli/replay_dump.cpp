#include "cli/replay_dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/progress.hpp"
#include "runner/describe.hpp"
#include "runner/replay.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools {
namespace {

// The host's options, with those that the command line names, less what another upscaler cannot do.
std::vector<vnr_options> options_of(const ReplayJob& job) {
    const Variant& variant = job.variant;
    const vnr_options named = variant.context_desc(job.upscaler, {1, 1}, {1, 1}, {}).options;
    std::vector<vnr_options> all = job.sequence.dump->options;
    for (vnr_options& options : all) {
        if (!variant.stage.empty() || job.upscaler.compute_only) options.stage = named.stage;
        if (!variant.precision.empty()) options.precision = named.precision;
        if (!variant.fetch.empty()) options.fetch = named.fetch;
        if (!variant.passes.empty()) options.passes = named.passes;
        if (named.output != VNR_OUTPUT_FINAL_BLIT) options.output = named.output;
        if (named.alpha != VNR_ALPHA_OPAQUE) options.alpha = named.alpha;
        if (variant.no_still) options.still_camera = named.still_camera;
        if (variant.camera_motion) options.motion = named.motion;
        options.reactive_mask &= !variant.camera_motion && !variant.no_reactive;
        options.exposure_image &= !variant.auto_exposure;
        options.sharpen = (options.sharpen || named.sharpen) && job.upscaler.can_sharpen;
        const bool able = options.alpha == VNR_ALPHA_UPSCALED ? job.upscaler.upscales_alpha : job.upscaler.keeps_alpha;
        if (!able) options.alpha = VNR_ALPHA_OPAQUE;
    }
    return all;
}

// Gives the off-screen form to the frames whose output called for it. Returns each frame's index into `options`.
std::vector<size_t> assign_options(const Dump& dump, std::vector<vnr_options>& options) {
    std::vector<size_t> off_screen(options.size());
    for (size_t index = 0; index < off_screen.size(); ++index) {
        const auto is_used = [&](bool as_off_screen) {
            return std::ranges::any_of(dump.frames, [&](const DumpFrame& frame) {
                return frame.options == index && frame.off_screen == as_off_screen && frame.refusal.empty();
            });
        };
        off_screen[index] = index;
        if (!is_used(true) || options[index].output == VNR_OUTPUT_OFF_SCREEN) continue;
        if (is_used(false)) {
            off_screen[index] = options.size();
            options.push_back(vnr_options(options[index]));
        }
        options[off_screen[index]].output = VNR_OUTPUT_OFF_SCREEN;
    }
    std::vector<size_t> indices;
    indices.reserve(dump.frames.size());
    for (const DumpFrame& frame : dump.frames)
        indices.push_back(frame.off_screen ? off_screen[frame.options] : frame.options);
    return indices;
}

vnr_frame frame_of(const ReplayJob& job, size_t index, const vnr_options& options) {
    vnr_frame frame = job.sequence.dump->frames[index].given;
    frame.options = &options;
    frame.debug_view = job.debug_view;
    if (job.variant.sharpness > 0 || !frame.options->sharpen) frame.sharpness = job.variant.sharpness;
    if (job.variant.auto_exposure) frame.exposure = 0;
    return frame;
}

void note_differences(const Dump& dump, const Device& device) {
    if (dump.device != device.properties().name) {
        fmt::print(stderr, "The dump is from {}; another device need not give the same bytes.\n", dump.device);
    } else if (dump.library_version != vnr_version()) {
        fmt::print(stderr, "The dump is from another version of Vernier, which need not give the same bytes.\n");
    }
    if (!dump.cut_short.empty()) fmt::print(stderr, "The dump ended early: {}\n", dump.cut_short);
}

}  // namespace

void replay_dump(const ReplayJob& job, Device& device, UpscaleReport& report) {
    const Sequence& sequence = job.sequence;
    const Dump& dump = *sequence.dump;
    std::vector<vnr_options> options = options_of(job);
    const std::vector<size_t> chosen = assign_options(dump, options);
    vnr_context_desc desc = describe_context(dump, job.upscaler, options);
    desc.debug_views = job.debug_view != VNR_DEBUG_VIEW_NONE;
    if (job.variant.tone_mapped) desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    // Another device may lack the host's form.
    if (desc.inference == VNR_INFERENCE_MATRICES || desc.inference == VNR_INFERENCE_INT8 ||
        !device.properties().float16)
        desc.inference = VNR_INFERENCE_AUTO;
    std::string hosts_weights;
    if (dump.has_weights && job.upscaler.takes_weights && !job.variant.network.has_weights()) {
        hosts_weights = read_weights(sequence.folder / kDumpedWeightsName);
        desc.weights = hosts_weights.data();
        desc.weights_size = hosts_weights.size();
    }
    job.variant.network.apply_to(desc);
    note_differences(dump, device);

    Replay replay(device, dump, desc);
    Progress progress("Upscaling", dump.frames.size());
    TaskQueue<void> writes;
    const auto read = [&](size_t index) { return read_host_images(sequence, index); };
    produce_ahead(dump.frames.size(), read, [&](size_t index, const HostImages& images) {
        const vnr_frame frame = frame_of(job, index, options[chosen[index]]);
        try {
            std::vector<std::byte> texels = replay.run(index, frame, images);
            report.forms.push_back(replay.form());
            if (writes.full()) writes.pop();
            writes.push([&, index, alpha = frame.options->alpha, texels = std::move(texels)] {
                write_replayed_output(job.output / frame_file_name(index), dump, alpha, sequence.display_size, texels);
            });
        } catch (const Error& error) {
            const std::string message = fmt::format("frame {}: {}", index, error.what());
            if (dump.frames[index].refusal.empty()) throw std::runtime_error(message);
            fmt::print(stderr, "Refused, as it was when dumped: {}\n", message);
        }
        progress.advance();
    });
    writes.drain();

    report.device = device.properties();
    report.context = desc;
    report.context.weights = nullptr;
    report.context.other_options = nullptr;
    report.context.other_option_count = 0;
    report.choice = {frame_of(job, 0, options[chosen[0]]).sharpness, report.device.float16};
    report.output = job.output;
}

}  // namespace vernier::tools
