#include "check/survey.hpp"

#include <cmath>
#include <deque>
#include <glm/geometric.hpp>
#include <utility>

#include "check/camera.hpp"
#include "check/tracking.hpp"
#include "sequence/dump.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools::checker {
namespace {

constexpr size_t kMostTrackedFrames = 96;
constexpr size_t kLookback = 5;         // Frames of depth that are kept.
constexpr uint32_t kSampledRows = 128;  // Depth is sampled on a grid of about this height.

struct LoadedFrame {
    size_t index = 0;
    FrameImages images;
    Pyramid pyramid;
    Pyramid output;
};

Mark mark_at(size_t x, size_t y) { return {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}; }

glm::vec2 vector_at(const MotionImage& motion, uint32_t x, uint32_t y) {
    return {static_cast<float>(motion.at(x, y, 0)), static_cast<float>(motion.at(x, y, 1))};
}

// The pixel has the camera's motion.
bool is_sentinel(glm::vec2 vector) { return vector == glm::vec2(VNR_NO_MOTION); }

// Calls visit(x, y) on a grid that keeps `margin` pixels from the edges.
template <typename Visit>
void for_grid(Size size, uint32_t margin, const Visit& visit) {
    const uint32_t step = std::max(size.height / kSampledRows, 1U);
    for (uint32_t y = margin; y + margin < size.height; y += step) {
        for (uint32_t x = margin; x + margin < size.width; x += step) visit(x, y);
    }
}

bool is_finite(Half value) { return value.isFinite(); }
bool is_finite(float value) { return std::isfinite(value); }

template <typename Value, size_t kChannels>
std::vector<Mark> not_finite_pixels(const Image<Value, kChannels>& image) {
    std::vector<Mark> marks;
    const Value* pixel = image.values().data();
    const auto [width, height] = image.size();
    for (size_t y = 0; y < height; ++y) {
        for (size_t x = 0; x < width; ++x, pixel += kChannels) {
            bool finite = true;
            for (size_t channel = 0; channel < std::min<size_t>(kChannels, 3); ++channel)
                finite &= is_finite(pixel[channel]);
            if (!finite) marks.push_back(mark_at(x, y));
        }
    }
    return marks;
}

void survey_values(const LoadedFrame& frame, float exposure, Survey& survey) {
    const FrameImages& images = frame.images;
    survey.not_finite[0].add(frame.index, not_finite_pixels(images.color));
    survey.not_finite[1].add(frame.index, not_finite_pixels(images.depth));
    survey.not_finite[2].add(frame.index, not_finite_pixels(images.motion));
    survey.not_finite[3].add(frame.index, not_finite_pixels(images.reactive));

    for_grid(images.motion.size(), 0,
             [&](uint32_t x, uint32_t y) { survey.has_sentinels |= is_sentinel(vector_at(images.motion, x, y)); });

    // Finite positive halves are ordered as their bits are, and come before all others.
    uint16_t brightest = 0;
    const std::span<const Half> values = images.color.values();
    for (size_t pixel = 0; pixel < values.size(); pixel += 4) {
        for (const Half value : values.subspan(pixel, 3)) {
            if (value.bits() < Half::posInf().bits()) brightest = std::max(brightest, value.bits());
        }
    }
    survey.brightest = std::max<float>(survey.brightest, Half(Half::FromBits, brightest));
    if (const double luminance = typical_luminance(images.color); luminance > 0) {
        ++survey.lit_frames;
        survey.exposed_stops += std::log2(luminance * exposure);
    }
}

// How far three values are from a straight line, for each unit that they rise.
double bend(double first, double middle, double last) { return std::abs((first + last - 2 * middle) / (last - first)); }

void survey_slope(double above, double here, double below, Survey& survey) {
    constexpr double kLeastRise = 0.005;  // Relative. Below it, rounding bends more than perspective does.
    constexpr double kClearly = 8;
    if (!(std::abs(below - above) > kLeastRise * here && above > 0 && here > 0 && below > 0)) return;
    const double in_depth = bend(above, here, below);
    const double in_reciprocal = bend(1 / above, 1 / here, 1 / below);
    if (in_depth * kClearly < in_reciprocal) ++survey.flat_in_depth;
    if (in_reciprocal * kClearly < in_depth) ++survey.flat_in_reciprocal;
}

void survey_depth(const LoadedFrame& frame, const Camera& camera, Survey& survey) {
    constexpr uint32_t kReach = 3;
    constexpr float kOutlineStep = 0.2F;  // Of the distance.
    const DepthImage& depth = frame.images.depth;
    const Plane& brightness = frame.pyramid[0];
    const float near_depth = reverses_depth(camera.projection) ? 1 : 0;
    const auto contrast = [&](uint32_t x, uint32_t y) {
        return std::abs(brightness.at(x + 1, y) - brightness.at(x - 1, y));
    };
    for_grid(depth.size(), kReach, [&](uint32_t x, uint32_t y) {
        const float here = depth.at(x, y);
        if (!std::isfinite(here)) return;
        ++survey.depth_samples;
        if (here < 0 || here > 1) ++survey.depths_out_of_range;
        // A perspective projection spends a quarter of its range on the first third of a near distance.
        if (std::abs(here - near_depth) < 0.25F && camera.projection[3][3] == 0) ++survey.depths_by_near_plane;
        survey_slope(depth.at(x, y - kReach), here, depth.at(x, y + kReach), survey);

        const float left = depth.at(x - 1, y);
        const float right = depth.at(x + 1, y);
        if (std::abs(right - left) > kOutlineStep * std::abs(1 - near_depth - (left + right) / 2)) {
            ++survey.outline_samples;
            survey.contrast_on_outlines += contrast(x, y);
            survey.contrast_on_mirrored_outlines += contrast(x, depth.size().height - 1 - y);
        }
    });
}

// How many columns (axis 0) or rows (axis 1) are picture. Padding is a band on the right or at the bottom that is
// blank or never redrawn, and ends abruptly; a band on both sides is a letterbox. With `bottom_up`, rows count upwards.
uint32_t picture_length(const ColorImage& color, const ColorImage& previous, int axis, bool bottom_up) {
    const glm::uvec2 size(color.size().width, color.size().height);
    const auto same = [&](glm::uvec2 pixel, const ColorImage& other, glm::uvec2 at) {
        if (at.x >= other.size().width || at.y >= other.size().height) return false;
        if (bottom_up) {
            pixel.y = size.y - 1 - pixel.y;
            at.y = other.size().height - 1 - at.y;
        }
        const Half* values = &color.at(pixel.x, pixel.y);
        return std::ranges::equal(std::span(values, 3), std::span(&other.at(at.x, at.y), 3), {}, &Half::bits,
                                  &Half::bits);
    };
    const auto live_pixels = [&](uint32_t line) {
        uint32_t count = 0;
        glm::uvec2 pixel(line);
        for (pixel[1 - axis] = 0; pixel[1 - axis] < size[1 - axis]; ++pixel[1 - axis]) {
            if (!same(pixel, color, size - 1U) && !same(pixel, previous, pixel)) ++count;
        }
        return count;
    };
    if (live_pixels(0) == 0) return size[axis];
    uint32_t length = size[axis];
    while (live_pixels(length - 1) == 0) --length;
    return live_pixels(length - 1) > size[1 - axis] / 4 ? length : size[axis];
}

void survey_padding(const LoadedFrame& frame, const LoadedFrame& previous, bool bottom_up, Survey& survey) {
    const ColorImage& color = frame.images.color;
    const Size picture = {picture_length(color, previous.images.color, 0, bottom_up),
                          picture_length(color, previous.images.color, 1, bottom_up)};
    ++survey.pairs;
    if (picture == color.size()) return;
    ++survey.padded_pairs;
    survey.padded_frame = frame.index;
    survey.picture_size = picture;
}

bool is_on_a_plane(const DepthImage& depth, uint32_t x, uint32_t y, float tolerance) {
    const float twice = 2 * depth.at(x, y);
    return std::abs(depth.at(x - 1, y) + depth.at(x + 1, y) - twice) < tolerance &&
           std::abs(depth.at(x, y - 1) + depth.at(x, y + 1) - twice) < tolerance &&
           std::abs(depth.at(x - 1, y - 1) + depth.at(x + 1, y + 1) - twice) < tolerance &&
           std::abs(depth.at(x + 1, y - 1) + depth.at(x - 1, y + 1) - twice) < tolerance;
}

// How far two depths of one surface may differ by rounding alone. One that is a whole number of 16-bit steps probably
// comes from such a buffer.
float rounding_of(float depth) {
    constexpr float kSteps = 65535;
    return std::abs(depth * kSteps - std::round(depth * kSteps)) < 0.01F ? 2 / kSteps : 1e-6F;
}

// An earlier frame's depth, as seen from this one.
class Lookback {
public:
    Lookback(const Sequence& sequence, size_t frame, size_t earlier, const DepthImage& depth)
        : depth_(depth),
          reproject_(camera_of(sequence.frames[frame].parameters), camera_of(sequence.frames[earlier].parameters),
                     sequence.frames[frame].parameters.render_size),
          resize_(extent(depth.size()) / extent(sequence.frames[frame].parameters.render_size)),
          jitter_(jitter_of(sequence.frames[earlier].parameters)),
          far_depth_(sequence.depth.reversed ? 0 : 1) {}

    [[nodiscard]] glm::vec2 camera_motion(glm::vec2 position, float depth) const { return reproject_(position, depth); }

    // Whether all four samples round the point lie behind it. The point is fixed in the world, or else to the camera.
    [[nodiscard]] bool saw_through(glm::vec2 position, float depth, bool in_world, float tolerance) const {
        const glm::vec3 then = in_world ? reproject_(position, depth) : glm::vec3(0, 0, depth);
        const glm::vec2 at = (position + glm::vec2(then)) * resize_ + jitter_ - 0.5F;
        const glm::vec2 last = extent(depth_.size()) - 1.0F;
        if (!(at.x >= 0 && at.y >= 0 && at.x < last.x && at.y < last.y)) return false;
        const glm::uvec2 corner(at);
        return std::ranges::all_of(std::array{0U, 1U, 2U, 3U}, [&](uint32_t tap) {
            const float seen = depth_.at(corner.x + tap % 2, corner.y + tap / 2);
            return std::abs(seen - far_depth_) < std::abs(then.z - far_depth_) - tolerance;
        });
    }

private:
    const DepthImage& depth_;
    Reprojection reproject_;
    glm::vec2 resize_;
    glm::vec2 jitter_;
    float far_depth_;
};

// A still surface may have been hidden a moment ago, but the camera cannot have seen through it. Colour would not do
// for this test, as shadows and reflections move without motion vectors. `depths` holds earlier frames, newest first.
void survey_arrivals(const Sequence& sequence, const LoadedFrame& frame, const std::deque<DepthImage>& depths,
                     Survey& survey) {
    constexpr float kSameMotion = 0.02F;  // Pixels.
    constexpr float kSameDistance = 0.002F;
    const FrameParameters& now = sequence.frames[frame.index].parameters;
    const float far_depth = sequence.depth.reversed ? 0 : 1;
    std::vector<Lookback> past;
    past.reserve(depths.size());
    for (const DepthImage& depth : depths)
        past.emplace_back(sequence, frame.index, frame.index - 1 - past.size(), depth);

    std::vector<Mark> marks;
    for_grid(now.render_size, 1, [&](uint32_t x, uint32_t y) {
        const float depth = frame.images.depth.at(x, y);
        const float tolerance = kSameDistance * std::abs(depth - far_depth) + rounding_of(depth);
        if (!is_on_a_plane(frame.images.depth, x, y, tolerance)) return;
        const glm::vec2 position = glm::vec2(x, y) + 0.5F - jitter_of(now);
        const glm::vec2 vector = vector_at(frame.images.motion, x, y);
        const bool in_world =
            is_sentinel(vector) || glm::distance(vector, past[0].camera_motion(position, depth)) < kSameMotion;
        if (!in_world && vector != glm::vec2(0)) return;
        ++survey.still_samples;
        // A slow object has hardly moved since the last frame, and one frame alone may look through a fine mesh.
        const auto saw_through = [&](const Lookback& back) {
            return back.saw_through(position, depth, in_world, tolerance);
        };
        if (std::all_of(past.begin() + kLookback / 2, past.end(), saw_through)) marks.push_back(mark_at(x, y));
    });
    survey.arrivals.add(frame.index, marks);
}

std::optional<Track> make_track(const LoadedFrame& frame, const LoadedFrame& previous, glm::vec2 centre) {
    const FrameImages& images = frame.images;
    const glm::uvec2 pixel(centre);
    Track track{.frame = frame.index, .position = centre, .depth = images.depth.at(pixel.x, pixel.y)};
    if (!images.motion.empty() && !is_sentinel(vector_at(images.motion, pixel.x, pixel.y))) {
        track.vector = vector_at(images.motion, pixel.x, pixel.y);
        track.mirrored_vector = vector_at(images.motion, pixel.x, images.motion.size().height - 1 - pixel.y);
    }
    std::optional<glm::vec2> moved = follow_patch(frame.pyramid, previous.pyramid, centre, {0, 0});
    // The vector only helps with what is too fast to find without it; the colour still has to match.
    if (!moved && track.vector) moved = follow_patch(frame.pyramid, previous.pyramid, centre, *track.vector);
    if (!moved) return std::nullopt;
    track.moved = *moved;
    if (!frame.output.empty()) {
        const glm::vec2 ratio = extent(frame.output[0].size()) / extent(images.color.size());
        if (const auto shown = follow_patch(frame.output, previous.output, centre * ratio, *moved * ratio))
            track.moved_in_output = *shown / ratio;
    }
    return track;
}

// Follows patches from frame to frame, and takes their sudden loss for a cut.
class Follower {
public:
    // An odd stride meets every phase of the usual jitter periods.
    explicit Follower(size_t frames) : stride_(((frames + kMostTrackedFrames - 1) / kMostTrackedFrames) | 1U) {}

    // False at a cut.
    bool follow(const LoadedFrame& frame, const LoadedFrame& previous, Survey& survey) {
        constexpr size_t kFewestPatches = 20;
        constexpr double kUsualShare = 0.3;
        constexpr double kLoss = 3;
        const std::vector<glm::vec2> centres = choose_patches(frame.pyramid[0]);
        std::vector<Track> tracks;
        for (const glm::vec2 centre : centres) {
            if (const auto track = make_track(frame, previous, centre)) tracks.push_back(*track);
        }
        if (centres.size() >= kFewestPatches) {
            const double share = static_cast<double>(tracks.size()) / static_cast<double>(centres.size());
            const double last_share = std::exchange(last_share_, share);
            if (last_share > kUsualShare) ++survey.comparable_pairs;
            if (last_share > kUsualShare && share * kLoss < last_share) {
                if (survey.cuts++ == 0) survey.first_cut = frame.index;
                return false;
            }
        }
        if (frame.index % stride_ == 0) survey.tracks.insert(survey.tracks.end(), tracks.begin(), tracks.end());
        return true;
    }

private:
    size_t stride_;
    double last_share_ = 0;
};

}  // namespace

void Sightings::add(size_t frame, const std::vector<Mark>& marks) {
    if (marks.empty()) return;
    if (frames++ == 0) first_frame = frame;
    total += marks.size();
    if (marks.size() <= most) return;
    most = marks.size();
    worst = {.frame = frame};
    for (size_t index = 0; index < most; index += most / kMostMarks + 1) worst.marks.push_back(marks[index]);
}

Survey survey_sequence(const Sequence& sequence, const FrameSource& source) {
    const auto load = [&source](size_t index) {
        LoadedFrame frame{.index = index, .images = source.input(index)};
        frame.pyramid = make_pyramid(frame.images.color);
        if (source.output) frame.output = make_pyramid(source.output(index));
        return frame;
    };
    Survey survey;
    Follower follower(sequence.frames.size());
    LoadedFrame previous;
    std::deque<DepthImage> depths;  // Since the last cut.
    produce_ahead(sequence.frames.size(), load, [&](size_t index, LoadedFrame frame) {
        const FrameParameters& parameters = sequence.frames[index].parameters;
        survey_values(frame, parameters.exposure, survey);
        survey_depth(frame, camera_of(parameters), survey);
        if (index > 0) survey_padding(frame, previous, sequence.dump && sequence.dump->is_bottom_up(), survey);
        if (index == 0 || parameters.reset || !follower.follow(frame, previous, survey)) depths.clear();
        if (depths.size() == kLookback) {
            if (!frame.images.motion.empty()) survey_arrivals(sequence, frame, depths, survey);
            depths.pop_back();
        }
        depths.push_front(std::move(frame.images.depth));
        previous = std::move(frame);
        if (source.on_frame_done) source.on_frame_done();
    });
    return survey;
}

}  // namespace vernier::tools::checker
