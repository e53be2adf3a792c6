#include "check/declarations.hpp"

#include <fmt/core.h>

#include "sequence/dump.hpp"

namespace vernier::tools::checker {
namespace {

// Each by vnr_motion_units.
constexpr std::array kUnitNames = {"pixels", "UV", "NDC"};
constexpr std::array kUnitCauses = {"motion_in_pixels", "motion_in_uv", "motion_in_ndc"};
constexpr std::array kUnitEnumerators = {"VNR_MOTION_IN_PIXELS", "VNR_MOTION_IN_UV", "VNR_MOTION_IN_NDC"};

glm::vec2 to_glm(std::array<float, 2> values) { return {values[0], values[1]}; }

vnr_conventions times(vnr_conventions conventions, glm::vec2 factor) {
    conventions.motion_scale = {conventions.motion_scale.x * factor.x, conventions.motion_scale.y * factor.y};
    return conventions;
}

std::string change_between(const vnr_conventions& declared, const vnr_conventions& right) {
    std::string change;
    const auto set = [&change](const char* field, const std::string& value) {
        change += fmt::format("{} conventions.{} to {}", change.empty() ? "Set" : ", and", field, value);
    };
    if (right.motion_units != declared.motion_units) set("motion_units", kUnitEnumerators.at(right.motion_units));
    if (right.motion_scale.x != declared.motion_scale.x || right.motion_scale.y != declared.motion_scale.y) {
        set("motion_scale", fmt::format("({:.4g}, {:.4g})", right.motion_scale.x, right.motion_scale.y));
    }
    if (right.motion_jittered != declared.motion_jittered)
        set("motion_jittered", right.motion_jittered ? "true" : "false");
    return change + ".";
}

}  // namespace

std::vector<Hypothesis> motion_declarations(const Dump& dump, const std::vector<Track>& tracks) {
    const vnr_conventions& declared = dump.conventions;
    std::vector<Hypothesis> list;
    const auto add = [&](std::string name, std::string cause, const vnr_conventions& right) {
        Movements predicted;
        for (const Track& track : tracks) {
            const MotionDecoding taken = motion_decoding(dump, track.frame, declared);
            const MotionDecoding meant = motion_decoding(dump, track.frame, right);
            const glm::vec2 texel = (track.vector.value_or(glm::vec2(0)) - to_glm(taken.bias)) / to_glm(taken.scale);
            predicted.push_back(texel * to_glm(meant.scale) + to_glm(meant.bias));
        }
        list.push_back({std::move(name), std::move(cause), change_between(declared, right), std::move(predicted)});
    };

    for (const Signs& signs : std::span(kSigns).subspan(1)) {
        add(fmt::format("with {} negated", signs.axes), fmt::format("motion_flipped{}", signs.suffix),
            times(declared, signs.factor));
    }
    vnr_conventions other = declared;
    other.motion_jittered = !declared.motion_jittered;
    add(other.motion_jittered ? "less the jitter" : "with no jitter taken out",
        other.motion_jittered ? "motion_holds_jitter" : "motion_lacks_jitter", other);

    const vnr_frame& first = dump.frames.front().given;
    const glm::vec2 ratio = glm::vec2(first.display_size.width, first.display_size.height) /
                            glm::vec2(first.render_size.width, first.render_size.height);
    for (const Signs& signs : kSigns) {
        const auto add_signed = [&](const std::string& name, const char* cause, const vnr_conventions& right) {
            add(and_negated(name, signs, "negating"), cause, times(right, signs.factor));
        };
        vnr_conventions plain = declared;
        plain.motion_scale = {1, 1};
        for (const vnr_motion_units units : {VNR_MOTION_IN_UV, VNR_MOTION_IN_NDC, VNR_MOTION_IN_PIXELS}) {
            plain.motion_units = units;
            add_signed(fmt::format("read as {}", kUnitNames[units]),
                       units == declared.motion_units ? "motion_scaled" : kUnitCauses[units], plain);
        }
        add_signed(declared.motion_at_display_size ? "read as render pixels" : "read as display pixels",
                   "motion_scaled", times(plain, declared.motion_at_display_size ? ratio : 1.0F / ratio));
        add_signed("halved", "motion_scaled", times(declared, glm::vec2(0.5F)));
        add_signed("doubled", "motion_scaled", times(declared, glm::vec2(2)));
    }
    return list;
}

std::string declare_depth(const Sequence& sequence, bool reversed) {
    if (!sequence.dump) return fmt::format("Declare depth as {}reversed", reversed ? "" : "not ");
    return fmt::format("Set conventions.depth to VNR_DEPTH_{}{}", reversed ? "REVERSED" : "STANDARD",
                       sequence.depth.far_plane ? "" : "_INFINITE");
}

}  // namespace vernier::tools::checker
