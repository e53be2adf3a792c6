#include "cli/upscale_pictures.hpp"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>

#include "cli/picture_jobs.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "runner/picture_runner.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools {
namespace {

// Makes a thread wait until its result fits in memory beside those of the others.
class MemoryBudget {
public:
    class Share {
    public:
        Share(MemoryBudget& budget, size_t bytes) : budget_(budget), bytes_(bytes) {
            std::unique_lock lock(budget.mutex_);
            budget.freed_.wait(lock, [&] { return budget.left_ >= bytes; });
            budget.left_ -= bytes;
        }
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;
        ~Share() {
            const std::lock_guard lock(budget_.mutex_);
            budget_.left_ += bytes_;
            budget_.freed_.notify_all();
        }

    private:
        MemoryBudget& budget_;
        size_t bytes_;
    };

private:
    std::mutex mutex_;
    std::condition_variable freed_;
    size_t left_ = kMostPictureBytes;
};

vnr_context_desc describe_context(const PictureRequest& request) {
    if (request.upscaler.temporal) {
        throw std::runtime_error(fmt::format(
            "{} is temporal: it needs a sequence of jittered frames with depth, which a picture lacks; use {}",
            request.upscaler.id, kDefaultPictureUpscaler));
    }
    Variant variant = request.variant;
    if (variant.tone_mapped || variant.auto_exposure || variant.alpha == name_of(VNR_ALPHA_UNTOUCHED)) {
        throw std::runtime_error(
            "--tone-mapped, --auto-exposure and --alpha untouched are for sequences; a picture's file decides these");
    }
    variant.alpha = name_of(VNR_ALPHA_OPAQUE);  // alpha is upscaled as a picture of its own
    variant.camera_motion = true;               // which declares no images but the colour
    return variant.context_desc(request.upscaler, {}, {}, {});
}

class Batch {
public:
    Batch(const PictureRequest& request, PictureRunner& runner) : request_(request), runner_(runner) {}

    // Each thread reads a picture, takes its turn on the GPU and writes the result, so all three overlap.
    std::vector<PicturesReport::Entry> run(const PictureJobs& found) {
        std::vector<PicturesReport::Entry> entries;
        Progress progress("Upscaling", found.jobs.size() + found.namesakes.size());
        const auto record = [&](size_t /*index*/, PicturesReport::Entry entry) {
            entries.push_back(std::move(entry));
            progress.advance();
        };
        produce_ahead(
            found.jobs.size(), [&](size_t index) { return attempt(found.jobs[index], {}); }, record);
        for (const PictureJob& job : found.namesakes) record(entries.size(), attempt(job, entries));
        return entries;
    }

private:
    // Does not replace the results of `earlier`.
    PicturesReport::Entry attempt(const PictureJob& job, std::span<const PicturesReport::Entry> earlier) {
        PicturesReport::Entry entry = {.input = job.input, .output = job.output};
        try {
            for (const PicturesReport::Entry& other : earlier) {
                if (std::error_code missing; std::filesystem::equivalent(job.output, other.output, missing)) {
                    throw std::runtime_error("its result would replace " + other.output.string());
                }
            }
            upscale(job, entry);
        } catch (const std::exception& error) {
            entry.error = error.what();
        }
        return entry;
    }

    void upscale(const PictureJob& job, PicturesReport::Entry& entry) {
        Placement result;
        std::optional<MemoryBudget::Share> share;
        Picture picture = read_picture(job.input, [&](const Placement& source, Sample sample) {
            result = request_.enlargement.apply(source, sample);
            share.emplace(budget_, result.size.area() * pixel_bytes(sample));
        });
        require_storable(picture, job.format);
        entry.input_size = picture.placement.canvas;
        entry.output_size = result.canvas;
        enlarge(picture, result, [this](const Pixels& source, Size size) { return runner_.run(source, size); });
        write_picture(job.output, picture, job.format);
        entry.notes = picture.notes;
    }

    const PictureRequest& request_;
    PictureRunner& runner_;
    MemoryBudget budget_;
};

void print_summary(const PicturesReport& report, const PictureRequest& request, size_t failed) {
    const size_t done = report.pictures.size() - failed;
    const std::string how =
        fmt::format("with {} on {} in {:.1f} s", report.upscaler, to_string(report.device), report.seconds);
    if (std::filesystem::is_directory(request.input)) {
        fmt::print("Upscaled {} of {} pictures {}: {}\n", done, report.pictures.size(), how, request.output.string());
        if (report.skipped > 0) fmt::print("  other files and folders skipped: {}\n", report.skipped);
    } else if (done > 0) {
        const PicturesReport::Entry& entry = report.pictures.front();
        fmt::print("Upscaled {} to {} {}: {}\n", to_string(entry.input_size), to_string(entry.output_size), how,
                   entry.output.string());
    }
}

}  // namespace

ExitStatus upscale_pictures(const PictureRequest& request, const DeviceOption& device_option) {
    const auto start = std::chrono::steady_clock::now();
    const vnr_context_desc desc = describe_context(request);
    const PictureJobs found = find_picture_jobs(request.input, request.output);

    PicturesReport report = {.upscaler = request.upscaler.id, .skipped = found.skipped};
    const ExitStatus status =
        device_option.with_device(device_option.options(request.variant.wants_float16()), [&](Device& device) {
            PictureRunner runner(device, desc, request.variant.sharpness);
            report.device = device.properties();
            report.pictures = Batch(request, runner).run(found);
            report.contexts = runner.context_count();
        });
    report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    size_t failed = 0;
    for (const PicturesReport::Entry& entry : report.pictures) {
        const std::string input = entry.input.string();
        for (const std::string& note : entry.notes) fmt::print(stderr, "vernier: {}: note: {}\n", input, note);
        if (entry.error) fmt::print(stderr, "vernier: {}: {}\n", input, *entry.error);
        failed += entry.error ? 1 : 0;
    }
    request.json ? fmt::print("{}", to_json(report)) : print_summary(report, request, failed);
    return failed > 0 ? ExitStatus::kBadInput : status;
}

}  // namespace vernier::tools
