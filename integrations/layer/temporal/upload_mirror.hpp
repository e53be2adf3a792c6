// The game's buffers as the GPU will see them, once it has done the uploads that have been submitted.
#pragma once

#include <deque>

#include "layer/tracking/device.hpp"

namespace vernier::layer {

// An Upload that outlasts its command.
struct KeptUpload {
    explicit KeptUpload(const Upload& given) : upload(given), bytes(given.bytes.begin(), given.bytes.end()) {
        upload.bytes = {};
    }

    Upload upload;
    std::vector<std::byte> bytes;
};

class UploadMirror {
public:
    explicit UploadMirror(const Device& device) : device_(device) {}

    // In the order of submission. The GPU has yet to do it, so the mirror reads the source in the destination's place.
    void note_upload(const KeptUpload& upload);
    void end_frame();

    // The bytes last until the next call, and are empty if they cannot be read.
    std::span<const std::byte> peek(const Resource& range);
    // Likewise for the start of a block, and remembers its uploads for later frames.
    std::span<const std::byte> follow(const Resource& block, size_t size);
    [[nodiscard]] bool has_uploads_to(const Buffer& buffer) const;  // in this frame or the last

private:
    // The bytes of a block that one upload wrote.
    struct Patch {
        size_t start = 0, size = 0;
        uint64_t frame = 0;
    };

    // What uploads have made of a block, for the frames in which the game leaves it as it is.
    struct Shadow {
        uint32_t buffer = 0;
        VkDeviceSize offset = 0;
        uint64_t uploads_seen = 0;
        std::vector<std::byte> bytes;
        std::vector<Patch> patches;  // recent ones
    };

    void overlay(Shadow& shadow, bool is_readable);
    bool read(const Resource& block, size_t size, bool keeps_shadow);

    const Device& device_;
    std::deque<KeptUpload> uploads_;  // of this frame and the last
    uint64_t dropped_uploads_ = 0;
    size_t last_frames_uploads_ = 0;
    std::deque<Shadow> shadows_;
    uint64_t frame_ = 0;
    std::vector<std::byte> bytes_;
};

}  // namespace vernier::layer
