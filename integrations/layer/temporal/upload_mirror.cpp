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
}

bool UploadMirror::read(const Resource& block, size_t size, bool keeps_shadow) {
    constexpr size_t kMostShadows = 16;
    auto shadow = std::ranges::find_if(
        shadows_, [&](const Shadow& held) { return held.buffer == block.buffer->id && held.offset == block.offset; });
    const bool shadowed = shadow != shadows_.end();
    bytes_.assign(size, {});
    bool known = device_.read(*block.buffer, block.offset, bytes_) || shadowed;
    if (shadowed) std::copy_n(shadow->bytes.begin(), std::min(size, shadow->bytes.size()), bytes_.begin());

    bool uploaded = false;
    uint64_t number = dropped_uploads_;
    for (const auto& [upload, update] : uploads_) {
        const VkDeviceSize first = std::max(upload.offset, block.offset);
        const VkDeviceSize end = std::min(upload.offset + upload.size, block.offset + size);
        const bool is_new = ++number > (shadowed && shadow->bytes.size() >= size ? shadow->uploads_seen : 0);
        if (!is_new || upload.destination != block.buffer || first >= end) continue;
        const std::span part = std::span(bytes_).subspan(first - block.offset, end - first);
        if (upload.source) {
            uploaded |= device_.read(*upload.source, upload.source_offset + first - upload.offset, part);
        } else if (!update.empty()) {
            std::memcpy(part.data(), &update[first - upload.offset], part.size());
            uploaded = true;
        }
    }
    if (uploaded && keeps_shadow) {
        if (shadowed) shadows_.erase(shadow);
        shadows_.push_back({block.buffer->id, block.offset, number, bytes_});
        if (shadows_.size() > kMostShadows) shadows_.pop_front();
    }
    return known || uploaded;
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
