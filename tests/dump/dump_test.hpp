// A host that plays a clip on the test device, in a folder of its own.
#pragma once

#include <fmt/core.h>

#include <thread>

#include "check/yard.hpp"
#include "host.hpp"
#include "picture/test_device.hpp"
#include "sequence/files.hpp"
#include "tools/program.hpp"
#include "vernier/dump.h"

namespace vernier::tests {

namespace fs = std::filesystem;
using namespace tools;
using testing::HasSubstr;

inline constexpr HostStyle kCheapest = {.upscaler = "bilinear"};

class Dumps : public ProgramTest {
protected:
    Host host_of(const HostStyle& style) { return {*device_, clip_, style, !on_vulkan()}; }

    vnr_result start(vnr_context* context, uint32_t frames, const char* name = "dump", uint32_t memory_mib = 0) {
        const std::string folder = (folder_ / name).string();
        const vnr_dump_desc desc = {folder.c_str(), frames, memory_mib};
        return vnr_dump_start(context, &desc);
    }

    static vnr_dump_status status_of(const Host& host) {
        vnr_dump_status status{};
        EXPECT_EQ(vnr_dump_get_status(host.context(), &status), VNR_OK);
        return status;
    }

    // As a game does, which never waits for a dump.
    template <typename Condition>
    static void play_until(Host& host, const Condition& holds) {
        constexpr int kPatience = 5000;
        for (int frame = 0; !holds(status_of(host)); ++frame) {
            ASSERT_LT(frame, kPatience);
            host.play(1);
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    Sequence dump_all(const HostStyle& style) {
        Host host = host_of(style);
        EXPECT_EQ(start(host.context(), clip_.images.size()), VNR_OK);
        host.play(clip_.images.size());
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK) << vnr_error_message();
        return read_sequence(status_of(host).folder);
    }

    static checker::Report report_on(const Sequence& dump) {
        return checker::check_sequence(dump, {[&](size_t frame) { return read_frame_images(dump, frame); }});
    }

    void expect_replay(const fs::path& dump, size_t frames) {
        const std::string name = dump.filename().string();
        const Outcome replay = run(fmt::format("upscale '{0}' '{0}.out' --validate", name));
        EXPECT_EQ(replay.status, 0) << replay.errors;
        EXPECT_EQ(run(fmt::format("verify '{0}' '{0}.out'", name)).output,
                  fmt::format("Identical: {} frames\n", frames));
    }

    Clip clip_ = film_yard();
    std::unique_ptr<Device> device_ = open_device(test_device_options());
};

}  // namespace vernier::tests
