#include "layer/profile/profile.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace vernier::layer {
namespace {

const std::string kEveryKey = VERNIER_SOURCE_FOLDER "/tests/layer/profile/every_key.toml";

const std::string kLeast = R"(version = 1
[upscale]
at = { shader = "00000000000000aB" }
[scene]
color = { format = "R16G16B16A16_SFLOAT" }
depth = { format = "D32_SFLOAT" }
[constants]
view_projection = { offset = 64 }
)";

std::string edited(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string text_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

std::string mistakes_in(const std::string& text) {
    const ProfileReading reading = read_profile(text, "p");
    EXPECT_EQ(reading.profile.has_value(), reading.mistakes.empty());
    std::string lines;
    for (const std::string& line : reading.mistakes) {
        lines += line + "\n";
    }
    return lines;
}

TEST(Profile, EveryKeyIsReadAndWritten) {
    const Profile profile = read_profile_file(kEveryKey).profile.value();
    EXPECT_EQ(profile.upscale.at.shader, 0xfedcba9876543210U);
    EXPECT_EQ(profile.scene.depth.format, VK_FORMAT_D24_UNORM_S8_UINT);
    EXPECT_EQ(profile.constants.signature, (std::vector<std::optional<double>>{0.1, {}, -1, 0xDEADBEEF, {}}));
    EXPECT_EQ(profile.constants.view, (MatrixRule{-48, VNR_MATRIX_3X4_ROWS}));
    EXPECT_EQ(profile.motion.units, VNR_MOTION_IN_NDC);
    EXPECT_EQ(profile.skips.at(1).to->binding, 1U);
    EXPECT_TRUE(read_profile(write_profile(profile), "p").profile == profile) << write_profile(profile);
}

TEST(Profile, TheShippedOnesAndTheGuidesAreSound) {
    std::vector<std::string> texts;
    for (const auto& file : std::filesystem::directory_iterator(VERNIER_SOURCE_FOLDER "/integrations/layer/profiles")) {
        texts.push_back(text_of(file));
    }
    const std::string guide = text_of(VERNIER_SOURCE_FOLDER "/docs/profiles.md");
    for (size_t at = 0; (at = guide.find("\nversion = ", at + 1)) != std::string::npos;) {
        texts.push_back(guide.substr(at, guide.find("```", at) - at));
    }
    EXPECT_GE(texts.size(), 3U);
    for (const std::string& text : texts) {
        EXPECT_EQ(mistakes_in(text), "");
    }
}

TEST(Profile, ReadsAsPeopleSaveAndTypeIt) {
    const std::optional<Profile> clean = read_profile(kLeast, "p").profile;
    ASSERT_TRUE(clean);
    for (const std::string& text :
         {"\xEF\xBB\xBF" + edited(kLeast, "\n", "\r\n"), edited(kLeast, "D32_SFLOAT", "vk_format_d32_sfloat"),
          edited(kLeast, "00000000000000aB", "0x00000000000000AB"), edited(kLeast, "64", "0x40"),
          edited(kLeast, "64", "64.0, layout = '4x4-Columns'"), kLeast.substr(0, kLeast.size() - 1)}) {
        EXPECT_TRUE(read_profile(text, "p").profile == clean) << text << mistakes_in(text);
    }
}

TEST(Profile, EachMistakeIsNamedWithItsLine) {
    struct Case {
        const char *from, *to, *message;
    };
    for (const Case& mistake : {
             Case{"version = 1", "", "p:1: version is missing"},
             Case{"version = 1", "version = 2\nnew = 1", "p:1: version must be 1"},
             Case{"[scene]", "[scene", "p:4: "},
             Case{"[scene]", "[scene]\ncolour = 1", "p:5: scene.colour is unknown; the keys here are: color, depth"},
             Case{"[scene]", "[extra]\n[scene]", "p:4: extra is unknown"},
             Case{"[scene]", "[scene]\nhdr = 'yes'", "p:5: scene.hdr must be true or false"},
             Case{"[scene]", "sharpness = nan\n[scene]", "p:4: upscale.sharpness must be a number from 0 to 1"},
             Case{"[scene]", "upscaler = 'ffx, spatial'\n[scene]", "p:4: upscale.upscaler must be one of"},
             Case{"[scene]", "upscaler = 'best'\n[scene]", "p:4: upscale.upscaler must be one of"},
             Case{"\"00000000000000aB\"", "171", "p:3: upscale.at.shader must be 16 hexadecimal digits"},
             Case{"shader = \"00000000000000aB\"", "", "p:3: upscale.at needs a shader, a target"},
             Case{"D32_SFLOAT", "R32_SFLOAT", "p:6: scene.depth must have a depth format"},
             Case{"D32_SFLOAT", "D31", "p:6: scene.depth.format must name the format"},
             Case{"depth = ", "#", "p:4: scene.depth is missing"},
             Case{"64", "66", "p:8: constants.view_projection.offset counts bytes"},
             Case{"64", "64, layout = '3x4 rows'", "p:8: constants.view_projection must have a 4x4 layout"},
             Case{"view_projection", "view", "p:7: constants needs either view and projection"},
             Case{"[constants]", "[constants]\nsignature = [\n1,\n'?']",
                  "p:10: constants.signature[1] must be a number"},
             Case{"[constants]", "[constants]\nsignature = ['*']", "p:8: constants.signature has only wildcards"},
         }) {
        const std::string found = mistakes_in(edited(kLeast, mistake.from, mistake.to));
        EXPECT_TRUE(found.starts_with(mistake.message) && found.find('\n') == found.size() - 1) << found;
    }
}

TEST(Profile, AllMistakesComeAtOnceInOrder) {
    const std::string text = edited(edited(kLeast, "64", "64, zoffset = 1"), "\nat =", "\ntimes = 3\nat =");
    EXPECT_EQ(mistakes_in(edited(text, "\n", "\r\n")),
              "p:3: upscale.times must be true or false, without quotes\n"
              "p:9: constants.view_projection.zoffset is unknown; the keys here are: offset, layout\n");
}

TEST(Profile, WhatIsNoProfileIsRefused) {
    EXPECT_NE(mistakes_in(kLeast + std::string(kMaxProfileBytes, '#')).find("larger than 64 KiB"), std::string::npos);
    EXPECT_NE(mistakes_in(std::string("\xFF\xFEv\0", 4)).find("UTF-16"), std::string::npos);
    std::string dotted = "a";
    while (dotted.size() < kMaxProfileBytes - 8) {
        dotted += ".a";
    }
    EXPECT_FALSE(mistakes_in(dotted + "=1").empty());
    EXPECT_FALSE(read_profile_file(VERNIER_SOURCE_FOLDER).mistakes.empty());
    EXPECT_TRUE(read_profile_file("absent.toml").mistakes.at(0).starts_with("absent.toml: "));
}

}  // namespace
}  // namespace vernier::layer
