#include "dump/run.hpp"

#include "core/heap.hpp"
#include "core/resolution.hpp"

namespace vernier::dump {
namespace {

using namespace tools;

Dump describe_setup(const Setup& setup) {
    Dump dump{.upscaler = setup.technique().info.id,
              .temporal = setup.technique().info.temporal,
              .max_display_size = setup.capacity().display_size,
              .max_render_size = setup.capacity().render_size,
              .conventions = setup.conventions(),
              .inference = setup.inference().form};
    for (const Choice& choice : setup.choices()) {
        dump.options.push_back(choice.options());
    }
    return dump;
}

Dump describe_host(const Capture& capture, const Setup& setup) {
    Dump dump = describe_setup(setup);
    dump.has_weights = !capture.hosts_weights().empty();
    capture.describe(dump);
    return dump;
}

vnr_options options_for_twin(const Setup& host, vnr_options options) {
    if (host.platform().lone_output) {
        options.output = VNR_OUTPUT_OFF_SCREEN;
    }
    return options;
}

// The core checks these only after the images and their rectangles, which are then safe to read.
bool faults_only_parameters(vnr_result result) {
    return result == VNR_ERROR_JITTER || result == VNR_ERROR_EXPOSURE || result == VNR_ERROR_MATRIX ||
           result == VNR_ERROR_DEPTH;
}

Failure refusal(vnr_result result) { return {result, std::string("A frame was refused: ") + vnr_error_message()}; }

}  // namespace

vnr_context_desc describe_twin(const Setup& setup, std::vector<vnr_options>& options) {
    const Dump dump = describe_setup(setup);
    for (const vnr_options& each : dump.options) {
        options.push_back(options_for_twin(setup, each));
    }
    vnr_context_desc desc = describe_context(dump, setup.technique().info, options);
    desc.frames_in_flight = setup.frames_in_flight();
    return desc;
}

Run::Run(Capture& capture, const Setup& setup, const Wishes& wishes)
    : capture_(capture),
      setup_(setup),
      context_(describe_host(capture, setup)),
      frames_left_(wishes.frame_count),
      memory_mib_(wishes.memory_mib),
      writer_(context_, std::string(capture.hosts_weights()), wishes.folder, wishes.folder_is_claimed) {}

void Run::stop(const Failure& why) {
    frames_left_ = 0;
    if (!stopped_) {
        stopped_ = why;
    }
}

vnr_result Run::record(const vnr_frame& frame, const void* host_frame) {
    // The host's own history starts afresh too, so that the dump holds what the screen showed.
    vnr_frame shown = frame;
    shown.reset |= !has_reset_;
    vnr_frame numbered = shown;
    const vnr_result numbering = capture_.number(numbered);
    bool taken = false;
    const std::optional<Failure> failure = failure_of([&] {
        if (numbering == VNR_OK) {
            collect({.completed_frame = numbered.completed_frame});
        } else if (takes_frames()) {
            throw refusal(numbering);
        }
        if (takes_frames()) {
            take_frame(frame, shown, numbered, host_frame);
            taken = true;
        }
    });
    if (failure) {
        stop(*failure);
    }
    if (!taken) {
        return capture_.record_host(frame, host_frame);
    }

    const vnr_result result = capture_.record_host(shown, host_frame);
    std::optional<Writer::Job>& job = in_flight_.back().job;
    has_reset_ |= result == VNR_OK;
    if (result != VNR_OK && job && job->frame.refusal.empty()) {
        job.reset();
        failure_of([&] { stop(refusal(result)); });
    }
    return result;
}

// Comes before the host's frame, whose output may be its colour image.
void Run::take_frame(const vnr_frame& given, const vnr_frame& shown, vnr_frame numbered, const void* host_frame) {
    Placements placements;
    const vnr_result result = capture_.check_host(shown, host_frame, placements);
    if (result != VNR_OK && !faults_only_parameters(result)) {
        throw refusal(result);
    }
    Writer::Job job = describe(given, host_frame, result == VNR_OK ? "" : vnr_error_message());
    if (display_size_.value_or(job.frame.given.display_size) != job.frame.given.display_size) {
        throw Failure(VNR_ERROR_SIZE, "display_size changed, and a sequence has only one.");
    }
    display_size_ = job.frame.given.display_size;
    const bool in_place = placements[kOutputImage].value_or(Placement{}).is_color_image;
    job.frame.off_screen = in_place || setup_.platform().lone_output;

    // Room for the largest render size, so that any later frame can use it again.
    const vnr_frame largest{.display_size = given.display_size, .options = given.options};
    const size_t bytes = describe(largest, host_frame, "").planes.back().end_byte();
    InFlight& flight = in_flight_.emplace_back(InFlight{numbered.frame_number, readback_for(bytes)});
    order_readbacks(bytes);

    if (result == VNR_OK) {
        const vnr_options options = options_for_twin(setup_, context_.options[job.frame.options]);
        numbered.options = &options;
        numbered.debug_view = VNR_DEBUG_VIEW_NONE;
        if (const vnr_result twins = capture_.record_twin(numbered, host_frame, in_place); twins != VNR_OK) {
            throw refusal(twins);
        }
    }
    capture_.copy(host_frame, job.planes, *flight.readback);
    flight.job = std::move(job);
    --frames_left_;
}

Writer::Job Run::describe(const vnr_frame& given, const void* host_frame, std::string refusal) const {
    const Choice* choice = nullptr;
    must(setup_.find_choice(given.options, choice));
    Writer::Job job{{.given = given,
                     .options = static_cast<uint32_t>(choice - setup_.choices().data()),
                     .refusal = std::move(refusal)}};
    vnr_frame& kept = job.frame.given;
    kept.options = nullptr;
    kept.render_size = or_default(given.render_size, setup_.capacity().render_size);
    kept.display_size = or_default(given.display_size, setup_.capacity().display_size);

    for (size_t index = 0; index < kDumpedImageCount; ++index) {
        const auto image = static_cast<DumpedImage>(index);
        const bool is_output = image == kDumpedOutput;
        // An image that the upscaler has no use for need not allow sampling.
        if (is_output ? !job.frame.refusal.empty() : !setup_.needs(*choice, kCoreImages[image])) {
            continue;
        }
        const HostImagePlace& place =
            job.frame.images[image].emplace(capture_.place_of(host_frame, kCoreImages[image]));
        PackedRows rows = packed_rows(image, is_output ? context_.output_format : place.format,
                                      context_.rectangle_size(job.frame, image));
        rows.row_bytes = round_up(rows.row_bytes, Plane::kChunkBytes);
        const size_t first_byte = round_up(job.planes.empty() ? 0 : job.planes.back().end_byte(), kPlaneAlignment);
        job.planes.push_back({image, is_output ? vnr_offset{} : place.offset, rows, first_byte});
    }
    return job;
}

std::unique_ptr<Readback> Run::readback_for(size_t bytes) {
    while (!spares_.empty()) {
        std::unique_ptr<Readback> readback = std::move(spares_.front());  // the likeliest to have its memory by now
        spares_.erase(spares_.begin());
        if (readback->bytes() >= bytes) {
            return readback;
        }
        held_bytes_ -= readback->bytes();
    }
    if (!has_room_for(bytes)) {
        throw Failure(VNR_ERROR_OUT_OF_MEMORY, "The frames that wait to be written would take more than memory_mib, " +
                                                   std::to_string(memory_mib_) + ".");
    }
    held_bytes_ += bytes;
    return capture_.make_readback(bytes);
}

// For the frames after this one, since their memory can take longer than a frame to come.
void Run::order_readbacks(size_t bytes) {
    constexpr size_t kFramesAhead = 4;
    while (spares_.size() < std::min<size_t>(kFramesAhead, frames_left_ - 1) && has_room_for(bytes)) {
        spares_.push_back(capture_.make_readback(bytes));
        held_bytes_ += bytes;
    }
}

// Default frame numbers stand still while frames are refused. Then the GPU's own sign tells that the copies are made,
// and frames_in_flight more calls that the rest of their command buffer has ended too.
bool Run::is_complete(const InFlight& flight, const Progress& progress) const {
    return progress.finishing || flight.frame_number <= progress.completed_frame ||
           flight.calls_since_filled > setup_.frames_in_flight();
}

// Passes on what the GPU has finished, and takes back what the writer has.
void Run::collect(const Progress& progress) {
    writer_.reclaim(spares_);
    if (const std::optional<Failure> failure = writer_.state().failure) {
        stop(*failure);
    }

    for (InFlight& flight : in_flight_) {
        flight.calls_since_filled += flight.readback->is_filled() ? 1 : 0;
    }
    while (!in_flight_.empty() && is_complete(in_flight_.front(), progress)) {
        InFlight& flight = in_flight_.front();
        if (flight.job && !lost_a_frame_) {
            Writer::Job& job = *flight.job;
            bool collected = false;
            if (const auto failure = failure_of([&] { collected = flight.readback->collect(progress.finishing); })) {
                lost_a_frame_ = true;  // Later ones would not replay without it.
                stopped_.reset();
                stop(*failure);
            } else if (!collected) {
                break;
            } else {
                job.readback = std::move(flight.readback);
                writer_.add(std::move(job));
            }
        }
        in_flight_.pop_front();
    }
    if (!takes_frames() && in_flight_.empty()) {
        capture_.end_copying();
        writer_.close(stopped_, std::exchange(spares_, {}));
    }
}

void Run::finish() {
    frames_left_ = 0;
    if (const auto failure = failure_of([this] { collect({.finishing = true}); })) {
        writer_.close(failure);
    }
    writer_.wait();
}

}  // namespace vernier::dump
