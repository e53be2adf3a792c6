// What one pass over the frames measures. Its size has a bound, however long the sequence.
#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "check/check.hpp"

namespace vernier::tools::checker {

// A patch that was found again in the frame before. Lengths are in its own frame's render pixels.
struct Track {
    size_t frame = 0;
    glm::vec2 position{};
    glm::vec2 moved{};  // Previous minus current position, as seen in the colour: motion and jitter together.
    std::optional<glm::vec2> moved_in_output;
    float depth = 0;
    std::optional<glm::vec2> vector;  // From the motion image.
    glm::vec2 mirrored_vector{};      // From the same column, counting rows from the bottom.
};

// How often something was seen, and its worst frame.
struct Sightings {
    static constexpr size_t kMostMarks = 300;

    size_t frames = 0;
    size_t first_frame = 0;
    size_t total = 0;
    size_t most = 0;
    Figure worst;

    void add(size_t frame, const std::vector<Mark>& marks);
};

inline constexpr std::array<const char*, 4> kImageNames = {"color", "depth", "motion", "reactive"};

struct Survey {
    std::vector<Track> tracks;  // In the order of their frames.

    std::array<Sightings, kImageNames.size()> not_finite;
    float brightest = 0;
    size_t lit_frames = 0;
    double exposed_stops = 0;  // The sum over the lit frames of log2(typical luminance x exposure).

    size_t depth_samples = 0;
    size_t depths_out_of_range = 0;
    size_t depths_by_near_plane = 0;
    size_t flat_in_depth = 0;       // Slopes on which depth is linear across the screen, as a depth buffer's is.
    size_t flat_in_reciprocal = 0;  // Those on which 1 / depth is.
    size_t outline_samples = 0;     // Pixels at a step in depth.
    double contrast_on_outlines = 0;
    double contrast_on_mirrored_outlines = 0;

    size_t pairs = 0;  // Frames that have one before them.
    size_t padded_pairs = 0;
    size_t padded_frame = 0;
    Size picture_size;  // The part of that frame that is not padding.

    size_t comparable_pairs = 0;  // Without a reset, and with detail enough to see a cut.
    size_t cuts = 0;
    size_t first_cut = 0;

    bool has_sentinels = false;  // Some pixel of a motion image says that it has the camera's motion.
    size_t still_samples = 0;    // Pixels whose motion vector claims that they stand still.
    Sightings arrivals;          // Those of them that lie where earlier frames saw empty space.
};

Survey survey_sequence(const Sequence& sequence, const FrameSource& source);

}  // namespace vernier::tools::checker
