#include "check/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "metrics/png.hpp"
#include "sequence/exr.hpp"
#include "sequence/sequence.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools::checker {

namespace fs = std::filesystem;

namespace {

constexpr int kVerificationVersion = 1;

// A dump keeps its result in a folder of its own.
fs::path result_in(const fs::path& folder) {
    const bool is_dump = fs::exists(folder / kManifestName) && fs::is_directory(folder / "output");
    return is_dump ? folder / "output" : folder;
}

std::set<size_t> frames_in(const fs::path& folder) {
    if (!fs::is_directory(folder)) throw std::runtime_error(fmt::format("{} is not a folder", folder.string()));
    std::set<size_t> frames;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename().string();
        size_t frame = 0;
        std::from_chars(name.data(), name.data() + name.size(), frame);
        if (frame_file_name(frame) == name) frames.insert(frame);
    }
    if (frames.empty())
        throw std::runtime_error(fmt::format("{} is not a result: it has no frame such as 0000.exr", folder.string()));
    return frames;
}

ExactImage read_exactly(const fs::path& folder, size_t frame) {
    try {
        return read_exr<ExactImage>(folder / frame_file_name(frame), std::nullopt);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("frame {}: {}", frame, error.what()));
    }
}

// The largest difference among a pixel's channels, if any bit differs.
std::optional<float> difference_at(const ExactImage& a, const ExactImage& b, uint32_t x, uint32_t y) {
    std::optional<float> largest;
    for (size_t channel = 0; channel < 4; ++channel) {
        const float first = a.at(x, y, channel);
        const float second = b.at(x, y, channel);
        if (std::bit_cast<uint32_t>(first) == std::bit_cast<uint32_t>(second)) continue;
        const float distance = std::abs(first - second);
        largest = std::max(largest.value_or(0), std::isnan(distance) ? INFINITY : distance);
    }
    return largest;
}

uint8_t to_byte(float share) { return static_cast<uint8_t>(255 * std::clamp(share, 0.0F, 1.0F)); }

}  // namespace

Verification::Verification(const fs::path& a, const fs::path& b) : a_(result_in(a)), b_(result_in(b)) {
    std::set<size_t> frames = frames_in(a_);
    frames.merge(frames_in(b_));
    frames_.assign(frames.begin(), frames.end());
}

FrameDifference Verification::compare_frame(size_t frame) const {
    const fs::path name = frame_file_name(frame);
    if (!fs::exists(a_ / name)) return {frame, "only in B"};
    if (!fs::exists(b_ / name)) return {frame, "only in A"};
    const ExactImage a = read_exactly(a_, frame);
    const ExactImage b = read_exactly(b_, frame);
    if (a.size() != b.size()) return {frame, fmt::format("{} in A, {} in B", to_string(a.size()), to_string(b.size()))};

    FrameDifference found{frame};
    uint32_t right = 0;
    for (uint32_t y = 0; y < a.size().height; ++y) {
        for (uint32_t x = 0; x < a.size().width; ++x) {
            const std::optional<float> difference = difference_at(a, b, x, y);
            if (!difference) continue;
            if (found.pixels++ == 0) std::tie(found.left, found.top) = std::pair(x, y);
            found.left = std::min(found.left, x);
            right = std::max(right, x);
            found.box = {right + 1 - found.left, y + 1 - found.top};
            found.largest = std::max(found.largest, *difference);
        }
    }
    return found;
}

void Verification::compare(const std::function<void()>& on_frame_done) {
    produce_ahead(
        frames_.size(), [this](size_t index) { return compare_frame(frames_[index]); },
        [&](size_t /*index*/, FrameDifference found) {
            if (found.pixels > 0 || !found.mismatch.empty()) differences_.push_back(std::move(found));
            on_frame_done();
        });
}

const FrameDifference& Verification::worst() const {
    return *std::ranges::max_element(differences_, {}, &FrameDifference::pixels);
}

std::optional<std::string> Verification::difference_picture() const {
    constexpr float kBackdrop = 0.4F;
    constexpr float kStopsShown = 10;
    if (differences_.empty() || worst().pixels == 0) return std::nullopt;
    const auto a = read_exr<ExactImage>(a_ / frame_file_name(worst().frame), std::nullopt);
    const auto b = read_exr<ExactImage>(b_ / frame_file_name(worst().frame), a.size());
    Image<uint8_t, 3> picture(a.size());
    for (uint32_t y = 0; y < a.size().height; ++y) {
        for (uint32_t x = 0; x < a.size().width; ++x) {
            uint8_t* pixel = &picture.at(x, y);
            if (const std::optional<float> difference = difference_at(a, b, x, y)) {
                pixel[0] = to_byte(1);
                pixel[1] = to_byte(1 + std::log2(*difference) / kStopsShown);
            } else if (const float green = a.at(x, y, 1); green > 0) {
                std::fill_n(pixel, 3, to_byte(kBackdrop * std::sqrt(1 - 1 / (1 + green))));
            }
        }
    }
    return encode_png(picture);
}

std::string Verification::to_text(const fs::path& picture) const {
    if (differences_.empty()) return fmt::format("Identical: {} frames\n", frames_.size());
    std::string text = fmt::format("Different: {} of {} frames\n", differences_.size(), frames_.size());
    for (const FrameDifference& each : differences_) {
        text +=
            fmt::format("  frame {}: {}\n", each.frame,
                        each.pixels == 0 ? each.mismatch
                                         : fmt::format("{} pixels within {} at {}, {}; by up to {:.4g}", each.pixels,
                                                       to_string(each.box), each.left, each.top, each.largest));
    }
    if (!picture.empty()) text += fmt::format("Picture of frame {}: {}\n", worst().frame, picture.string());
    return text;
}

std::string Verification::to_json(const fs::path& picture) const {
    using Json = nlohmann::ordered_json;
    Json json = {{"version", kVerificationVersion},
                 {"identical", differences_.empty()},
                 {"frames", frames_.size()},
                 {"differences", Json::array()}};
    for (const FrameDifference& each : differences_) {
        json["differences"].push_back(each.pixels == 0
                                          ? Json{{"frame", each.frame}, {"mismatch", each.mismatch}}
                                          : Json{{"frame", each.frame},
                                                 {"pixels", each.pixels},
                                                 {"box", {each.left, each.top, each.box.width, each.box.height}},
                                                 {"largest", each.largest}});
    }
    if (!picture.empty()) json["picture"] = {{"file", picture.string()}, {"frame", worst().frame}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace vernier::tools::checker
