// Any bytes, as any of a frame's images, are refused with a message that names the file, or give the size asked for.
#include <array>
#include <cstdlib>

#include "input_file.hpp"
#include "sequence/exr.hpp"

namespace {

using namespace vernier::tools;

constexpr Size kSeedSize = {7, 5};

template <typename ImageType>
void read_as(const std::filesystem::path& file, const char* choice) {
    try {
        if (read_exr<ImageType>(file.string() + choice, kSeedSize).size() != kSeedSize) std::abort();
    } catch (const std::runtime_error& error) {
        if (!std::string_view(error.what()).starts_with(file.string())) std::abort();
    }
}

}  // namespace

// The last byte chooses the kind of image and the layer.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    constexpr std::array kReaders = {read_as<ColorImage>, read_as<DepthImage>, read_as<MotionImage>,
                                     read_as<MaskImage>};
    constexpr std::array kChoices = {"", "#a.Depth", "#R,G", "#R,G,B,A"};
    if (size == 0) return 0;
    const size_t last = data[size - 1];
    kReaders[last % kReaders.size()](vernier::tests::write_input("image.exr", data, size - 1),
                                     kChoices[last / kReaders.size() % kChoices.size()]);
    return 0;
}
