#include "viewer_test.hpp"

#include <arpa/inet.h>
#include <stb/stb_image.h>

#include <cstring>

#include "sequence/files.hpp"

namespace vernier::tests {
namespace {

using namespace std::chrono_literals;

// Only a failure takes this long.
constexpr auto kPatience = 60s;
constexpr const char* kScreen = "1280x1024x24";

// A fan of thin spokes, whose edges every technique draws differently.
void write_scene(const std::filesystem::path& folder) {
    constexpr int kSpokes = 40;
    constexpr float kPitch = 6.2832F / kSpokes;
    std::vector<float> corners;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
        const float angle = kPitch * static_cast<float>(spoke);
        corners.insert(corners.end(), {0, 0, 0.5F, std::cos(angle), std::sin(angle), 0, std::cos(angle + kPitch / 2),
                                       std::sin(angle + kPitch / 2), 0});
    }
    const size_t bytes = corners.size() * sizeof(float);
    tools::write_file(folder / "scene.bin", {reinterpret_cast<const char*>(corners.data()), bytes});
    Json gltf = Json::parse(R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "materials": [{"emissiveFactor": [0, 1, 0], "doubleSided": true}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0}], "buffers": [{"uri": "scene.bin"}]})");
    gltf["accessors"][0]["count"] = 3 * kSpokes;
    gltf["bufferViews"][0]["byteLength"] = gltf["buffers"][0]["byteLength"] = bytes;
    tools::write_file(folder / "scene.gltf", gltf.dump());
}

std::string move_to(Point point) { return "mousemove " + std::to_string(point.x) + " " + std::to_string(point.y); }

std::string output_of(const std::string& command) { return ChildProcess(command).read_line(kPatience).value(); }

}  // namespace

Shot read_png(const std::filesystem::path& file) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<uint8_t, void (*)(void*)> values(stbi_load(file.c_str(), &width, &height, nullptr, 3),
                                                           stbi_image_free);
    if (!values) throw std::runtime_error("cannot read " + file.string());
    Shot shot({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    std::copy_n(values.get(), shot.values().size(), shot.values().begin());
    return shot;
}

double changed_share(const Shot& before, const Shot& after, const Area& area) {
    int changed = 0;
    for (int y = area.corner.y; y < area.corner.y + area.size.y; ++y) {
        for (int x = area.corner.x; x < area.corner.x + area.size.x; ++x) {
            changed += std::memcmp(&before.at(x, y), &after.at(x, y), 3) != 0 ? 1 : 0;
        }
    }
    return static_cast<double>(changed) / (area.size.x * area.size.y);
}

ViewerTest::ViewerTest() { write_scene(folder_.path()); }

void ViewerTest::TearDown() {
    if (!viewer_) return;
    if (!HasFailure()) {
        EXPECT_EQ(ChildProcess(with_display() + " exec xdotool key Escape").wait(), 0);
        EXPECT_EQ(viewer_->wait(), 0);
    }
    EXPECT_EQ(contents_of(folder_ / "viewer-errors"), "");
    EXPECT_FALSE(std::filesystem::exists(folder_ / "imgui.ini"));
}

std::string ViewerTest::without_display() const {
    const std::string folder = folder_.path().string();
    return "unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER && export XDG_RUNTIME_DIR='" + folder +
           "' DBUS_SESSION_BUS_ADDRESS='unix:path=" + folder + "/no-bus' VERNIER_DEVICE=llvmpipe &&";
}

std::string ViewerTest::with_display() {
    // It repeats no keys, and keeps its screen in a file.
    if (!server_) server_.emplace(kScreen + (" -r -fbdir '" + folder_.path().string() + "'"));
    return without_display() + " export DISPLAY=" + server_->display() + " &&";
}

void ViewerTest::open(const std::string& arguments, int dpi) {
    std::ofstream(folder_ / "resources") << "Xft.dpi: " << dpi << "\n";
    viewer_.emplace(with_display() + " cd '" + folder_.path().string() +
                    "' && XENVIRONMENT=resources exec '" VERNIER_PROGRAM "' view --json --validate 2>viewer-errors " +
                    arguments);
    wait_until([&] { return state_.at("frames") > 0; });
    window_ = output_of(with_display() + " exec xdotool search --name '^Vernier: '");
    xdotool("windowmove --sync WINDOW 0 0 windowfocus --sync WINDOW");
}

void ViewerTest::read_state() { state_ = Json::parse(viewer_->read_line(kPatience).value()); }

void ViewerTest::wait_until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (state_.is_null() || !condition()) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("stuck at " + state_.dump());
        read_state();
    }
}

void ViewerTest::settle() {
    while (const auto line = viewer_->read_line(0ms)) state_ = Json::parse(*line);
    // The first pass of its loop to end from now on may have read its events before ours came.
    read_state();
    read_state();
    wait_until([&] { return state_.at("activity") != "catching up"; });
}

void ViewerTest::xdotool(const std::string& arguments) {
    const std::string words = replaced(arguments + " # WINDOW", "WINDOW", window_);
    if (ChildProcess(with_display() + " exec xdotool " + words).wait() != 0) {
        throw std::runtime_error("xdotool failed: " + words);
    }
    settle();
}

Point ViewerTest::place_of(const std::string& control, double share) {
    wait_until([&] { return state_.at("controls").contains(control); });
    const auto [x, y, width, height] = state_["controls"][control].get<std::array<double, 4>>();
    return {static_cast<int>(x + share * (width - 1)), static_cast<int>(y + height / 2)};
}

void ViewerTest::click(const std::string& control, double share) {
    xdotool(move_to(place_of(control, share)) + " click 1");
}

void ViewerTest::drag(Point from, Point to, int button) {
    const std::string number = std::to_string(button);
    xdotool(move_to(from) + " mousedown " + number + " " + move_to(to) + " mouseup " + number);
}

Shot ViewerTest::look() {
    // A picture reaches the screen some time after it was presented; by then more have been.
    wait_until([&] { return state_.at("activity") == "idle"; });
    const std::string file = contents_of(folder_ / "Xvfb_screen0");
    // An XWD file: a header of big-endian words, a colour map, and rows of blue, green, red and a spare byte.
    enum Word { kHeaderBytes = 0, kRowBytes = 12, kColorCount = 19 };
    constexpr size_t kColorBytes = 12;
    const auto word = [&](size_t index) {
        uint32_t value = 0;
        std::memcpy(&value, &file.at(index * sizeof(value)), sizeof(value));
        return size_t{ntohl(value)};
    };
    const size_t first_row = word(kHeaderBytes) + word(kColorCount) * kColorBytes;
    const Json& size = state_.at("window_size");
    Shot shot({size[0], size[1]});
    for (uint32_t y = 0; y < shot.size().height; ++y) {
        for (uint32_t x = 0; x < shot.size().width; ++x) {
            const char* pixel = &file.at(first_row + y * word(kRowBytes) + size_t{x} * 4);
            std::reverse_copy(pixel, pixel + 3, &shot.at(x, y));
        }
    }
    return shot;
}

}  // namespace vernier::tests
