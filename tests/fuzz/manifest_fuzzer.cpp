// Any bytes are refused with a message that names the file, or give a sequence that survives being written and read.
#include <cstdlib>

#include "input_file.hpp"
#include "sequence/sequence.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace vernier::tools;
    const std::filesystem::path file = vernier::tests::write_input(kManifestName, data, size);
    Sequence sequence;
    try {
        sequence = read_sequence(file);
    } catch (const std::runtime_error& error) {
        if (!std::string_view(error.what()).starts_with(file.string())) std::abort();
        return 0;
    }
    std::filesystem::remove(file);
    write_manifest(sequence);
    const Sequence again = read_sequence(file);
    if (again.display_size != sequence.display_size || again.frames.size() != sequence.frames.size()) std::abort();
    // A dump may hold NaN, which equals nothing.
    if (!sequence.dump && (again.frames != sequence.frames || again.depth != sequence.depth)) std::abort();
    return 0;
}
