// Which of an OpenEXR file's channels hold an image. docs/sequence-format.md states the rules.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace vernier::tools {

// Worded to follow the file's name: "is missing".
struct ExrError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class ImageRole { kColor, kDepth, kMotion, kMask };

// The channels of one part whose names agree up to the last dot.
struct ExrLayer {
    int part = 0;
    std::string name;                   // That prefix, or else the name of one part among several. May be empty.
    std::vector<std::string> channels;  // As the part names them.
};

struct ExrChannels {
    int part = 0;
    std::vector<std::string> names;     // In the order of the image's own. Colour has a fourth if there is alpha.
    std::vector<std::string> siblings;  // G and B, where R was taken for lack of a better name.
};

// Nothing if no layer fits the role, or several fit equally well.
std::optional<ExrChannels> find_channels(std::span<const ExrLayer> layers, ImageRole role);

// `choice` is a layer's name, channels' names with commas between, or empty for find_channels.
// Throws, listing what there is to choose from.
ExrChannels choose_channels(std::span<const ExrLayer> layers, ImageRole role, std::string_view choice);

// "R, G, B; Depth (Z)"
std::string list_layers(std::span<const ExrLayer> layers);

}  // namespace vernier::tools
