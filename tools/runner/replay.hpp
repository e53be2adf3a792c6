// Gives a context a dump's frames as their host did: in its conventions, formats and rectangles. Failures throw.
#pragma once

#include "runner/device.hpp"
#include "sequence/dump_images.hpp"

namespace vernier::tools {

Format format_of(const TexelLayout& layout);

// A device like the one that the dump was taken on.
DeviceOptions device_options_of(const Dump& dump);

// By DumpedImage.
using HostImages = std::array<std::vector<std::byte>, kDumpedOutput>;
HostImages read_host_images(const Sequence& sequence, size_t frame);

class Replay {
public:
    Replay(Device& device, const Dump& dump, const vnr_context_desc& desc);

    // `frame` is that of dump.frames[index], with its options set. The result is for write_replayed_output.
    std::vector<std::byte> run(size_t index, vnr_frame frame, const HostImages& images);

    [[nodiscard]] vnr_form form() const { return context_->form(); }

private:
    Device& device_;
    const Dump& dump_;
    TexelLayout output_layout_;
    std::unique_ptr<Context> context_;
    std::array<std::unique_ptr<Texture>, kDumpedImageCount> textures_;
};

}  // namespace vernier::tools
