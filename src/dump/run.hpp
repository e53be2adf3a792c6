// One dump, from its first frame to its last file. A frame is recorded, then in flight, then being written.
#pragma once

#include <deque>

#include "dump/writer.hpp"

namespace vernier::dump {

class Run {
public:
    struct Wishes {
        std::filesystem::path folder;
        bool folder_is_claimed = false;
        uint32_t frame_count = 0;
        uint32_t memory_mib = 0;
    };

    // The capture must be prepared.
    Run(Capture& capture, const Setup& setup, const Wishes& wishes);

    // Records the host's frame as well, and returns the result of that.
    vnr_result record(const vnr_frame& frame, const void* host_frame);
    // Takes no more frames.
    void stop(const Failure& why);
    // Only when the GPU has finished, as for Progress::finishing. Waits for the files.
    void finish();

    // Once it says `ended`, neither the GPU nor the writer uses anything of the run's.
    [[nodiscard]] Writer::State state() const { return writer_.state(); }
    [[nodiscard]] bool takes_frames() const { return frames_left_ > 0; }

private:
    struct InFlight {
        uint64_t frame_number = 0;
        std::unique_ptr<Readback> readback;
        std::optional<Writer::Job> job;  // absent if the frame is not wanted after all
        uint32_t calls_since_filled = 0;
    };

    void take_frame(const vnr_frame& given, const vnr_frame& shown, vnr_frame numbered, const void* host_frame);
    [[nodiscard]] Writer::Job describe(const vnr_frame& given, const void* host_frame, std::string refusal) const;
    std::unique_ptr<Readback> readback_for(size_t bytes);
    [[nodiscard]] bool has_room_for(size_t bytes) const { return held_bytes_ + bytes <= uint64_t{memory_mib_} << 20U; }
    void order_readbacks(size_t bytes);
    [[nodiscard]] bool is_complete(const InFlight& flight, const Progress& progress) const;
    void collect(const Progress& progress);

    Capture& capture_;
    const Setup& setup_;
    tools::Dump context_;  // without frames
    uint32_t frames_left_;
    uint32_t memory_mib_;
    bool has_reset_ = false;
    std::optional<vnr_size> display_size_;
    std::optional<Failure> stopped_;
    bool lost_a_frame_ = false;

    uint64_t held_bytes_ = 0;  // of every readback, the writer's too
    std::deque<InFlight> in_flight_;
    Spares spares_;

    Writer writer_;
};

}  // namespace vernier::dump
