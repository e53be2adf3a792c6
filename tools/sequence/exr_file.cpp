#include "sequence/exr_file.hpp"

#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/openexr.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <utility>

namespace vernier::tools {
namespace {

constexpr int kMostParts = 1024;
constexpr int kMostChannels = 1024;  // In a part. Each takes its share of the decoder's buffers, wanted or not.
constexpr size_t kLargestBlock = size_t{32} << 20U;  // In bytes: an attribute, or a table of chunks.

[[noreturn]] void fail_as_damaged(std::string_view cause) {
    throw ExrError(fmt::format("is not a whole OpenEXR image: {}", cause));
}

template <typename Calls>
void with_errors_translated(const Calls& calls) {
    try {
        calls();
    } catch (const Iex::BaseExc& error) {
        fail_as_damaged(error.what());
    } catch (const std::logic_error& error) {
        fail_as_damaged(error.what());
    }
}

// OpenEXR's C++ reader, which alone has every codec, allocates whatever a header asks for and takes a short row for a
// full one. Its C reader compares both with the file, so it goes first.
class Inspector {
public:
    explicit Inspector(const std::string& path) {
        exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
        options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* text) {
            if (first_complaint().empty()) first_complaint() = text;
        };
        options.alloc_fn = [](size_t bytes) { return bytes <= kLargestBlock ? std::malloc(bytes) : nullptr; };
        options.free_fn = [](void* block) { std::free(block); };
        options.flags = EXR_CONTEXT_FLAG_STRICT_HEADER;  // Or it passes over a bad attribute, and the other does not.
        first_complaint().clear();
        exr_context_t opened = nullptr;
        const exr_result_t result = exr_start_read(&opened, path.c_str(), &options);
        context_.reset(opened);
        require(result);
    }

    void require_within_limits() const {
        int parts = 0;
        require(exr_get_count(context_.get(), &parts));
        if (parts > kMostParts) throw ExrError(fmt::format("has {} parts, more than {}", parts, kMostParts));
        for (int part = 0; part < parts; ++part) {
            for (const auto get_window : {exr_get_data_window, exr_get_display_window}) {
                exr_attr_box2i_t box{};
                require(get_window(context_.get(), part, &box));
                require_sides("is", int64_t{box.max.x} - box.min.x + 1, int64_t{box.max.y} - box.min.y + 1);
            }
            const exr_attribute_t* tiles = nullptr;
            if (exr_get_attribute_by_name(context_.get(), part, "tiles", &tiles) == EXR_ERR_SUCCESS &&
                tiles->type == EXR_ATTR_TILEDESC) {
                require_sides("has tiles of", tiles->tiledesc->x_size, tiles->tiledesc->y_size);
            }
            if (const int count = channels(part).num_channels; count > kMostChannels) {
                throw ExrError(fmt::format("has {} channels, more than {}", count, kMostChannels));
            }
        }
    }

    // A wrong height or a cut shows in the first or the last chunk of pixels, and a wrong width in any.
    void require_ends(int part, const Imf::Header& header) const {
        const Imath::Box2i& window = header.dataWindow();
        exr_storage_t storage{};
        require(exr_get_storage(context_.get(), part, &storage));
        for (const Imath::V2i& corner : {window.min, window.max}) {
            exr_chunk_info_t chunk{};
            if (storage == EXR_STORAGE_TILED) {
                const Imf::TileDescription& tile = header.tileDescription();
                const Imath::V2i index =
                    (corner - window.min) / Imath::V2i(static_cast<int>(tile.xSize), static_cast<int>(tile.ySize));
                require(exr_read_tile_chunk_info(context_.get(), part, index.x, index.y, 0, 0, &chunk));
            } else {
                require(exr_read_scanline_chunk_info(context_.get(), part, corner.y, &chunk));
            }
            if (!is_subsampled(part)) require_full(part, chunk);
        }
    }

private:
    struct Finish {
        void operator()(exr_context_t context) const { exr_finish(&context); }
    };

    static std::string& first_complaint() {
        thread_local std::string text;
        return text;
    }

    static void require(exr_result_t result) {
        const std::string complaint = std::exchange(first_complaint(), {});
        if (result == EXR_ERR_SUCCESS) return;
        if (result == EXR_ERR_OUT_OF_MEMORY) fail_as_damaged("its header asks for too much memory");
        if (result == EXR_ERR_FILE_ACCESS) throw ExrError("cannot be opened: " + complaint);
        fail_as_damaged(complaint.empty() ? exr_get_default_error_message(result) : complaint);
    }

    static void require_sides(const char* verb, int64_t width, int64_t height) {
        if (std::max(width, height) <= kMaxImageSide) return;
        throw ExrError(fmt::format("{} {}x{}, more than {} on a side", verb, width, height, kMaxImageSide));
    }

    [[nodiscard]] const exr_attr_chlist_t& channels(int part) const {
        const exr_attr_chlist_t* list = nullptr;
        require(exr_get_channels(context_.get(), part, &list));
        return *list;
    }

    // The C reader miscounts the bytes of such parts.
    [[nodiscard]] bool is_subsampled(int part) const {
        return std::ranges::any_of(
            std::span(channels(part).entries, channels(part).num_channels),
            [](const auto& channel) { return channel.x_sampling > 1 || channel.y_sampling > 1; });
    }

    // Only ZIP is unpacked here, as the C reader's other codecs are missing or young. PXR24 and B44 check themselves.
    void require_full(int part, const exr_chunk_info_t& chunk) const {
        constexpr uint64_t kBestDeflateRatio = 1032;
        constexpr const char* kShort = "it holds fewer pixels than its header says";
        if (chunk.packed_size >= chunk.unpacked_size || chunk.compression > EXR_COMPRESSION_ZIP) return;
        if (chunk.compression == EXR_COMPRESSION_NONE || chunk.packed_size * kBestDeflateRatio < chunk.unpacked_size) {
            fail_as_damaged(kShort);
        }
        if (chunk.compression == EXR_COMPRESSION_RLE || chunk.unpacked_size > kLargestBlock) return;
        exr_decode_pipeline_t decoder{};
        exr_result_t result = exr_decoding_initialize(context_.get(), part, &chunk, &decoder);
        if (result == EXR_ERR_SUCCESS) result = exr_decoding_choose_default_routines(context_.get(), part, &decoder);
        decoder.unpack_and_convert_fn = nullptr;
        if (result == EXR_ERR_SUCCESS) result = exr_decoding_run(context_.get(), part, &decoder);
        exr_decoding_destroy(context_.get(), &decoder);
        require(result);
    }

    std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish> context_;
};

bool is_deep(const Imf::Header& header) { return header.hasType() && header.type().starts_with("deep"); }

std::vector<ExrLayer> layers_of(const Imf::MultiPartInputFile& input) {
    std::vector<ExrLayer> layers;
    for (int part = 0; part < input.parts(); ++part) {
        const Imf::Header& header = input.header(part);
        if (is_deep(header)) continue;
        std::map<std::string, std::vector<std::string>> by_prefix;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            const std::string name = channel.name();
            const size_t dot = name.rfind('.');
            by_prefix[name.substr(0, dot == std::string::npos ? 0 : dot)].push_back(name);
        }
        for (const auto& [prefix, channels] : by_prefix) {
            layers.push_back({part, prefix.empty() && input.parts() > 1 ? header.name() : prefix, channels});
        }
    }
    if (layers.empty()) throw ExrError("is a deep OpenEXR image, or has no channels");
    return layers;
}

}  // namespace

struct ExrFile::Readers {
    explicit Readers(const std::string& path) : inspector(path) {}

    Inspector inspector;
    std::optional<Imf::MultiPartInputFile> input;
};

ExrFile::ExrFile(const std::filesystem::path& file) : path_(file.string()) {
    if (!std::filesystem::is_regular_file(file)) {
        throw ExrError(std::filesystem::exists(file) ? "is not a regular file" : "is missing");
    }
    readers_ = std::make_unique<Readers>(path_);
    readers_->inspector.require_within_limits();
    with_errors_translated([&] {
        readers_->input.emplace(path_.c_str(), Imf::globalThreadCount(), /*reconstructChunkOffsetTable=*/false);
        layers_ = layers_of(*readers_->input);
    });
}

ExrFile::~ExrFile() = default;

bool ExrFile::has_deep_parts() const {
    for (int part = 0; part < readers_->input->parts(); ++part) {
        if (is_deep(header(part))) return true;
    }
    return false;
}

const Imf::Header& ExrFile::header(int part) const { return readers_->input->header(part); }

void ExrFile::require_whole(int part) const {
    if (!readers_->input->partComplete(part)) fail_as_damaged("it was not written to its end");
    with_errors_translated([&] { readers_->inspector.require_ends(part, header(part)); });
}

void ExrFile::read(int part, const Imf::FrameBuffer& buffer) const {
    with_errors_translated([&] {
        Imf::InputPart input(*readers_->input, part);
        input.setFrameBuffer(buffer);
        input.readPixels(header(part).dataWindow().min.y, header(part).dataWindow().max.y);
    });
}

// Only OpenEXR's simpler interface turns these into RGB.
void ExrFile::read_luminance_and_chroma(void* pixels) const {
    with_errors_translated([&] {
        Imf::RgbaInputFile input(path_.c_str());
        const Imath::Box2i& window = input.dataWindow();
        input.setFrameBuffer(Imf::ComputeBasePointer(static_cast<Imf::Rgba*>(pixels), window), 1,
                             size_of(window).width);
        input.readPixels(window.min.y, window.max.y);
    });
}

Size size_of(const Imath::Box2i& window) {
    return {static_cast<uint32_t>(window.size().x) + 1, static_cast<uint32_t>(window.size().y) + 1};
}

void write_scan_lines(std::ofstream& stream, Imf::Header header, const Imf::FrameBuffer& buffer) {
    header.channels() = {};
    for (auto slice = buffer.begin(); slice != buffer.end(); ++slice) {
        header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
    }
    Imf::StdOFStream exr_stream(stream, "");
    Imf::OutputFile output(exr_stream, header);
    output.setFrameBuffer(buffer);
    output.writePixels(static_cast<int>(size_of(header.dataWindow()).height));
}

}  // namespace vernier::tools
