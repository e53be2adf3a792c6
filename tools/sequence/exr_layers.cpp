#include "sequence/exr_layers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "sequence/files.hpp"

namespace vernier::tools {
namespace {

struct Role {
    const char* noun;
    std::vector<std::string_view> layer_names;
    std::vector<std::string_view> spellings;  // A letter for each channel. The first is the format's own.
};

const Role& rules_of(ImageRole role) {
    static const std::array<Role, 4> kRoles = {{
        {"colour", {"combined", "rgba", "rgb", "beauty", "color", "colour", "image"}, {"rgb"}},
        {"depth", {"depth", "z"}, {"z", "r", "y", "v"}},
        {"motion", {"motion", "motionvectors", "velocity", "vector"}, {"rg", "xy", "uv"}},
        {"mask", {"reactive"}, {"y", "r", "v"}},
    }};
    return kRoles.at(static_cast<size_t>(role));
}

std::string after_last_dot(const std::string& name) { return name.substr(name.rfind('.') + 1); }

// 'r' for "R" and "rgba.red", and 0 for a name that is no such letter or word.
char letter_of(const std::string& channel) {
    const std::string word = in_lower_case(after_last_dot(channel));
    const bool spelt_out = word == "red" || word == "green" || word == "blue" || word == "alpha";
    return word.size() == 1 || spelt_out ? word.front() : '\0';
}

// Those of the letters that the layer has.
std::vector<std::string> channels_for(const ExrLayer& layer, std::string_view letters) {
    std::vector<std::string> names;
    for (const char letter : letters) {
        const auto found = std::ranges::find(layer.channels, letter, letter_of);
        if (found != layer.channels.end()) names.push_back(*found);
    }
    return names;
}

bool has(const ExrLayer& layer, std::string_view letters) {
    return channels_for(layer, letters).size() == letters.size();
}

std::optional<ExrChannels> channels_in(const ExrLayer& layer, ImageRole role) {
    const std::vector<std::string_view>& spellings = rules_of(role).spellings;
    const bool scalar = spellings.front().size() == 1;
    if (scalar && layer.channels.size() == 1) return ExrChannels{layer.part, layer.channels};
    if (scalar && !layer.name.empty() && has(layer, "xy")) return std::nullopt;  // a normal or a position
    for (const std::string_view letters : spellings) {
        if (!has(layer, letters)) continue;
        return ExrChannels{layer.part, channels_for(layer, role == ImageRole::kColor ? "rgba" : letters),
                           channels_for(layer, letters == "r" ? "gb" : "")};
    }
    return std::nullopt;
}

// How surely a layer that has fitting channels is the one that was meant.
enum class Claim { kNone, kByChannels, kByName, kAsTheFormatSays };

Claim claim_of(const ExrLayer& layer, ImageRole role, bool is_alone) {
    const Role& rules = rules_of(role);
    // Beside other layers, R, G and B are the picture and not its motion.
    const bool own_spelling = has(layer, rules.spellings.front()) && !(role == ImageRole::kMotion && has(layer, "b"));
    if (own_spelling && layer.name.empty()) return Claim::kAsTheFormatSays;
    if (std::ranges::count(rules.layer_names, in_lower_case(after_last_dot(layer.name))) > 0) return Claim::kByName;
    return own_spelling || is_alone ? Claim::kByChannels : Claim::kNone;
}

// All from one layer, by their full names or as "layer.letter" for a part's.
std::optional<ExrChannels> named_channels(const ExrLayer& layer, ImageRole role, std::string_view list) {
    ExrChannels found{layer.part};
    for (size_t start = 0; start <= list.size();) {
        const std::string_view name = list.substr(start, list.find(',', start) - start);
        const auto channel = std::ranges::find_if(
            layer.channels, [&](const std::string& each) { return name == each || name == layer.name + "." + each; });
        if (channel == layer.channels.end() || std::ranges::count(found.names, *channel) > 0) return std::nullopt;
        found.names.push_back(*channel);
        start += name.size() + 1;
    }
    const size_t needed = rules_of(role).spellings.front().size();
    const bool with_alpha = role == ImageRole::kColor && found.names.size() == needed + 1;
    return found.names.size() == needed || with_alpha ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<ExrChannels> find_channels(std::span<const ExrLayer> layers, ImageRole role) {
    std::optional<ExrChannels> best;
    Claim strongest = Claim::kNone;
    for (const ExrLayer& layer : layers) {
        std::optional<ExrChannels> channels = channels_in(layer, role);
        const Claim claim = channels ? claim_of(layer, role, layers.size() == 1) : Claim::kNone;
        if (claim == strongest) best.reset();
        if (claim <= strongest) continue;
        strongest = claim;
        best = std::move(channels);
    }
    return best;
}

ExrChannels choose_channels(std::span<const ExrLayer> layers, ImageRole role, std::string_view choice) {
    const char* noun = rules_of(role).noun;
    if (choice.empty()) {
        if (const auto found = find_channels(layers, role)) return *found;
        throw ExrError(
            fmt::format("has no layer that is plainly the {}; it has {}. A manifest chooses with #LAYER or "
                        "#CHANNEL,CHANNEL after the file's name",
                        noun, list_layers(layers)));
    }
    for (const ExrLayer& layer : layers) {
        const auto found = layer.name == choice ? channels_in(layer, role) : named_channels(layer, role, choice);
        if (found) return *found;
    }
    throw ExrError(fmt::format("has no \"{}\" that can be the {}; it has {}", choice, noun, list_layers(layers)));
}

std::string list_layers(std::span<const ExrLayer> layers) {
    std::vector<std::string> entries;
    for (const ExrLayer& layer : layers) {
        std::vector<std::string> names(layer.channels.size());
        std::ranges::transform(layer.channels, names.begin(), after_last_dot);
        const std::string channels = fmt::to_string(fmt::join(names, ", "));
        entries.push_back(layer.name.empty() ? channels : fmt::format("{} ({})", layer.name, channels));
    }
    return fmt::to_string(fmt::join(entries, "; "));
}

}  // namespace vernier::tools
