#include "layer/temporal/upload_mirror.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vernier::layer {

void UploadMirror::note_upload(const KeptUpload& upload) {
    constexpr size_t kMostUploads = 4096;
    uploads_.push_back(upload);
    if (uploads_.size() > kMostUploads) {
        uploads_.pop_front();
        ++dropped_uploads_;
        last_frames_uploads_ -= std::min<size_t>(last_frames_uploads_, 1);
    }
}

void UploadMirror::end_frame() {
    uploads_.erase(uploads_.begin(), uploads_.begin() + static_cast<ptrdiff_t>(last_frames_uploads_));
    dropped_uploads_ += std::exchange(last_frames_uploads_, uploads_.size());
    ++frame_;
}

// The game may also write what the CPU can read, so there an upload counts only until the GPU must have done it.
void UploadMirror::overlay(Shadow& shadow, bool is_readable) {
    constexpr uint64_t kMostFramesInFlight = 3;
    std::erase_if(shadow.patches, [&](const Patch& patch) { return frame_ - patch.frame >= kMostFramesInFlight; });
    const size_t common = std::min(bytes_.size(), shadow.bytes.size());
    const auto copy = [&](size_t start, size_t size) {
        if (start < common) std::memcpy(&bytes_[start], &shadow.bytes[start], std::min(size, common - start));
    };
    if (!is_readable) return copy(0, common);
    for (const Patch& patch : shadow.patches) copy(patch.start, patch.size);
}

bool UploadMirror::read(const Resource& block, size_t size, bool keeps_shadow) {
    constexpr size_t kMostShadows = 16;
    auto shadow = std::ranges::find_if(
        shadows_, [&](const Shadow& held) { return held.buffer == block.buffer->id && held.offset == block.offset; });
    const bool shadowed = shadow != shadows_.end();
    bytes_.assign(size, {});
    const bool is_readable = device_.read(*block.buffer, block.offset, bytes_);
    if (shadowed) overlay(*shadow, is_readable);

    std::vector<Patch> patches;
    uint64_t number = dropped_uploads_;
    for (const auto& [upload, update] : uploads_) {
        const VkDeviceSize first = std::max(upload.offset, block.offset);
        const VkDeviceSize end = std::min(upload.offset + upload.size, block.offset + size);
        const bool is_new = ++number > (shadowed && shadow->bytes.size() >= size ? shadow->uploads_seen : 0);
        if (!is_new || upload.destination != block.buffer || first >= end) continue;
        const std::span part = std::span(bytes_).subspan(first - block.offset, end - first);
        if (upload.source) {
            if (!device_.read(*upload.source, upload.source_offset + first - upload.offset, part)) continue;
        } else {
            if (update.empty()) continue;
            std::memcpy(part.data(), &update[first - upload.offset], part.size());
        }
        patches.push_back({static_cast<size_t>(first - block.offset), part.size(), frame_});
    }
    const bool uploaded = !patches.empty();
    if (uploaded && keeps_shadow) {
        if (shadowed) {
            patches.insert(patches.end(), shadow->patches.begin(), shadow->patches.end());
            shadows_.erase(shadow);
        }
        shadows_.push_back({block.buffer->id, block.offset, number, bytes_, std::move(patches)});
        if (shadows_.size() > kMostShadows) shadows_.pop_front();
    }
    return is_readable || shadowed || uploaded;
}

std::span<const std::byte> UploadMirror::peek(const Resource& range) {
    return read(range, static_cast<size_t>(range.size), false) ? bytes_ : std::span<const std::byte>{};
}

std::span<const std::byte> UploadMirror::follow(const Resource& block, size_t size) {
    return read(block, size, true) ? bytes_ : std::span<const std::byte>{};
}

bool UploadMirror::has_uploads_to(const Buffer& buffer) const {
    return std::ranges::any_of(uploads_,
                               [&](const KeptUpload& kept) { return kept.upload.destination.get() == &buffer; });
}

}  // namespace vernier::layer
