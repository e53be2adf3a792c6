#include "dump/writer.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "dump/utf8.hpp"
#include "sequence/files.hpp"

namespace vernier::dump {

namespace fs = std::filesystem;
using namespace tools;

fs::path claim_folder(fs::path wanted) {
    wanted = fs::absolute(wanted).lexically_normal();
    if (!wanted.has_filename()) {
        wanted = wanted.parent_path();
    }
    try {
        for (int number = 1;; ++number) {
            fs::path folder = wanted;
            if (number > 1) {
                folder.concat("-").concat(std::to_string(number));
            }
            if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
                continue;
            }
            fs::create_directories(folder);
            if (fs::create_directory(folder / kDumpedImages[kDumpedColor].key)) {
                return folder;
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw Failure(VNR_ERROR_FILE,
                      "Cannot make the folder " + to_utf8(wanted) + ": " + error.code().message() + ".");
    }
}

Writer::Writer(Dump dump, std::string weights, const fs::path& folder, bool claimed)
    : dump_(std::make_shared<Dump>(std::move(dump))),
      weights_(std::move(weights)),
      sequence_{.dump = dump_},
      state_{.folder = claimed ? folder : fs::path()},
      thread_(&Writer::run, this, folder, claimed) {}

Writer::~Writer() {
    close(std::nullopt);
    wait();
}

void Writer::add(Job job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
}

void Writer::reclaim(Spares& spares) {
    const std::scoped_lock lock(mutex_);
    if (!closed_) {
        std::ranges::move(spares_, std::back_inserter(spares));
        spares_.clear();
    }
}

void Writer::close(const std::optional<Failure>& cut_short, Spares spares) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(closed_, true)) {
        cut_short_ = cut_short;
        std::ranges::move(spares, std::back_inserter(spares_));
    }
    changed_.notify_one();
}

Writer::State Writer::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void Writer::wait() {
    if (thread_.joinable()) {
        thread_.join();
    }
}

std::optional<Writer::Job> Writer::next_job() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !jobs_.empty(); });
    if (jobs_.empty()) {
        return std::nullopt;
    }
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
}

void Writer::run(const fs::path& folder, bool claimed) {
    std::optional<Failure> failure = failure_of([&] {
        sequence_.folder = claimed ? folder : claim_folder(folder);
        const std::scoped_lock lock(mutex_);
        state_.folder = sequence_.folder;
    });
    while (std::optional<Job> job = next_job()) {
        if (!failure) {
            failure = failure_of([&] { write(*job); });
        }
        const std::scoped_lock lock(mutex_);
        if (!closed_ && !failure) {
            failure_of([&] { spares_.push_back(std::move(job->readback)); });
        }
        state_.failure = failure;
    }
    spares_.clear();
    if (!failure) {
        failure = cut_short_;
    }
    // On a full disk this fails too, and the last manifest stands.
    const std::optional<Failure> last_failure = failure_of([&] { write_ending(failure); });
    failure_of([&] { remove_unlisted_frames(); });
    if (!failure) {
        failure = last_failure;
    }
    const std::scoped_lock lock(mutex_);
    state_.failure = failure;
    state_.ended = true;
}

void Writer::write(Job& job) {
    const fs::path name = frame_file_name(sequence_.frames.size());
    if (sequence_.frames.empty() && !weights_.empty()) {
        write_file(sequence_.folder / kDumpedWeightsName, weights_);
    }
    std::byte* const contents = job.readback->contents();
    FrameFiles files;
    for (const Plane& plane : job.planes) {
        std::byte* const bytes = contents + plane.first_byte;
        const DumpedImageKind& kind = kDumpedImages[plane.image];
        if (plane.image == kDumpedExposure) {
            std::memcpy(&job.frame.exposure_texel, bytes, sizeof(float));
            continue;
        }
        files.*kind.file = kind.key / name;
        const fs::path file = sequence_.folder / kind.key / name;
        if (plane.image == kDumpedOutput) {
            write_dumped_output(file, *dump_, dump_->options[job.frame.options].alpha, plane.rows, bytes);
        } else {
            write_dumped_image(file, *dump_, kind.channels, plane.rows, bytes);
        }
    }
    sequence_.display_size = {job.frame.given.display_size.width, job.frame.given.display_size.height};
    dump_->frames.push_back(job.frame);  // First: the manifest needs one for each of the sequence's.
    sequence_.frames.push_back({.files = files});
    // A manifest is written whole, so one for each frame would take time that grows with the square of their number.
    constexpr size_t kListedForEachUnlisted = 32;
    const size_t listed = state().frames_written;
    if (sequence_.frames.size() > listed + listed / kListedForEachUnlisted) {
        list_frames();
    }
}

void Writer::list_frames() {
    write_manifest(sequence_);
    const std::scoped_lock lock(mutex_);
    state_.frames_written = sequence_.frames.size();
}

// Lists the last frames, and says why there are no more.
void Writer::write_ending(const std::optional<Failure>& failure) {
    if (failure) {
        dump_->cut_short = failure->what();
    }
    if (sequence_.frames.size() > (failure ? 0 : state().frames_written)) {
        list_frames();
    }
}

// And what there is of a frame that was not finished.
void Writer::remove_unlisted_frames() {
    if (sequence_.folder.empty()) {
        return;
    }
    const size_t listed = state().frames_written;
    std::error_code ignored;
    for (const DumpedImageKind& kind : kDumpedImages) {
        for (size_t frame = listed; frame <= sequence_.frames.size(); ++frame) {
            fs::remove(sequence_.folder / kind.key / frame_file_name(frame), ignored);
        }
        if (listed == 0) {
            fs::remove(sequence_.folder / kind.key, ignored);
        }
    }
    if (listed == 0) {
        fs::remove(sequence_.folder / kDumpedWeightsName, ignored);
    }
}

}  // namespace vernier::dump
