// Writes the fuzzers' first inputs into the folders manifest and image, under the current one.
#include <fstream>

#include "../tools/exr_samples.hpp"
#include "sequence/dump.hpp"

int main() {
    using namespace vernier::tests;
    using namespace vernier::tools;
    Frame full = {{.render_size = {7, 5}, .reset = true}};
    for (const auto& [key, member] : kFrameFileKeys) full.files.*member = std::string(key) + "/0.exr";
    const Frame least = {{.render_size = {7, 5}, .has_exposure = false}, {.color = "c.exr", .depth = "c.exr#Z"}};
    write_manifest(
        {.folder = "manifest", .display_size = {14, 10}, .depth = {.far_plane = 9}, .frames = {full, least}});

    DumpFrame dumped = {.given = {.render_size = {7, 5}, .view = {1}, .projection = {1}, .previous_view = {1}}};
    dumped.images.fill(HostImagePlace{"R16G16B16A16_SFLOAT", {14, 10}});
    const Dump dump = {.max_display_size = {14, 10},
                       .max_render_size = {7, 5},
                       .options = {{}},
                       .output_format = "R16G16B16A16_SFLOAT",
                       .frames = {dumped, dumped}};
    write_manifest({.folder = "manifest/dump",
                    .display_size = {14, 10},
                    .frames = {full, full},
                    .dump = std::make_shared<Dump>(dump)});
    read_sequence("manifest/dump");  // A seed that is refused would lead nowhere.

    std::filesystem::create_directory("image");
    int count = 0;
    const auto add = [&](const std::vector<ExrPart>& parts) {
        for (const char kind : {0, 1, 2, 3}) {
            const std::string file = "image/seed-" + std::to_string(count++);
            write_parts(file, parts);
            std::ofstream(file, std::ios::app | std::ios::binary) << kind;
        }
    };
    ExrPart plain = {{{"R", 1}, {"G", 1}, {"B", 0}, {"A", 0}}};
    for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        plain.compression = Imf::Compression(compression);
        for (const unsigned tile_side : {0, 4}) {
            plain.tile_side = tile_side;
            add({plain});
        }
    }
    add({{.channels = {{"a.Depth.Z", 1}, {"a.Vector.X", 2}, {"a.Vector.Y", 3}, {"Y", 4}}, .data = {{-1, 1}, {4, 7}}}});
    add({{{{"red", 1}, {"green", 2}, {"blue", 3}}, "rgba"}, {{{"Z", 4}}, "depth"}, {{{"u", 5}, {"v", 6}}, "motion"}});
}
