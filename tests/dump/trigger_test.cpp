// Dumps that a file starts.
#include "dump_test.hpp"

namespace vernier::tests {
namespace {

TEST_F(Dumps, ATriggerFileDumpsEveryContextThatWatchesIt) {
    const fs::path trigger = folder_ / "now";
    std::array hosts = {host_of(kCheapest), host_of(kCheapest)};
    for (const Host& host : hosts) ASSERT_EQ(vnr_dump_watch(host.context(), trigger.c_str()), VNR_OK);
    hosts[0].play(2);
    EXPECT_FALSE(status_of(hosts[0]).running);

    write_file(trigger, std::string{'\xFF', '\xFE', '2', 0, '\r', 0, '\n', 0});  // echo 2 > now, in PowerShell
    for (Host& host : hosts)
        play_until(host, [](const vnr_dump_status& status) { return status.frames_written == 2 && !status.running; });
    EXPECT_FALSE(fs::exists(trigger));
    EXPECT_EQ(read_sequence(folder_ / "vernier-dump").frames.size(), 2);
    EXPECT_EQ(read_sequence(folder_ / "vernier-dump-2").frames.size(), 2);

    // One that is there before anyone watches, and twins that have followed a resize.
    write_file(folder_ / "early/now", "1");
    for (Host& host : hosts) {
        host.resize({16, 16});
        ASSERT_EQ(vnr_dump_watch(host.context(), (folder_ / "early/now").c_str()), VNR_OK);
        host.resize();
    }
    for (Host& host : hosts) {
        host.play(1);
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK);
    }
    EXPECT_EQ(read_sequence(folder_ / "early/vernier-dump-2").frames.size(), 1);

    write_file(folder_ / "notes", "Buy milk");
    ASSERT_EQ(vnr_dump_watch(hosts[0].context(), (folder_ / "notes").c_str()), VNR_OK);
    testing::internal::CaptureStderr();
    hosts[0].play(1);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("notes must be an empty file"));
    EXPECT_FALSE(status_of(hosts[0]).running);
    EXPECT_EQ(contents_of(folder_ / "notes"), "Buy milk");
}

#ifdef VERNIER_EXAMPLES
// Each ends in a hook, with UI on top, on an image that cannot be sampled. The second has OpenGL's own clip depth.
TEST_F(Dumps, TheExamplesDumpWhenTheEnvironmentSaysSo) {
    const size_t frames = on_vulkan() ? 30 : 4;  // The second loses its GL context soon.
    write_file(folder_ / "now", on_vulkan() ? "" : "4\n");
    const std::string command =
        fmt::format("cd '{}' && VERNIER_DUMP_TRIGGER=now '{}/{}' out.ppm >log 2>&1", folder_.path().string(),
                    VERNIER_EXAMPLES, on_vulkan() ? "vernier_example" : "vernier_gles_example");
    ASSERT_EQ(std::system(command.c_str()), 0) << contents_of(folder_ / "log");
    EXPECT_THAT(contents_of(folder_ / "log"), HasSubstr(fmt::format("vernier-dump has {} frames", frames)));
    expect_replay(folder_ / "vernier-dump", frames);
    EXPECT_THAT(run("check vernier-dump --no-html").output, HasSubstr("No mistake found"));
    if (on_vulkan()) return;
    const fs::path manifest = folder_ / "vernier-dump" / kManifestName;
    write_file(manifest,
               replaced(contents_of(manifest), R"("signed_clip_depth":true)", R"("signed_clip_depth":false)"));
    EXPECT_THAT(run("check vernier-dump").output, HasSubstr("clip_depth to VNR_GL_NEGATIVE_ONE_TO_ONE"));
}
#endif

}  // namespace
}  // namespace vernier::tests
