// `vernier check` and `vernier verify`.
#include <fmt/core.h>

#include "check/check.hpp"
#include "check/verify.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "sequence/exr.hpp"
#include "sequence/files.hpp"
#include "sequence/report_file.hpp"

namespace vernier::tools {
namespace {

class CheckCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("SEQUENCE", sequence_, "The frames that an engine gave the upscaler");
        arguments.path("--result", result_, "A folder of upscaled frames, to test for shaking too; a dump has its own");
        arguments.path("--html", page_, "The page of evidence to write (default: check.html in SEQUENCE)");
        arguments.flag("--no-html", no_page_, "Only print the report");
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        if (!page_.empty()) require_extension("--html", page_, ".html");
        const Sequence sequence = read_sequence(sequence_);
        const std::filesystem::path page = page_.empty() ? sequence.folder / "check.html" : page_;
        if (!no_page_) require_separate_report(sequence_, sequence, page);
        checker::FrameSource source{.input = [&](size_t frame) { return read_frame_images(sequence, frame); }};
        if (!result_.empty()) source.output = [&](size_t frame) { return read_result(sequence, result_, frame); };
        const auto has_output = [](const Frame& frame) { return !frame.files.output.empty(); };
        if (result_.empty() && std::ranges::all_of(sequence.frames, has_output)) {
            source.output = [&](size_t frame) {
                return read_exr<ColorImage>(sequence.folder / sequence.frames[frame].files.output,
                                            sequence.display_size);
            };
        }

        const checker::Report report = examine(sequence, source);
        fmt::print("{}", json_ ? checker::to_json(sequence, report) : checker::to_text(report));
        if (!no_page_) {
            write_file(page, checker::to_page(sequence, source, report));
            if (!json_) fmt::print("\nEvidence: {}\n", page.string());
        }
        return report.findings.empty() ? ExitStatus::kDone : ExitStatus::kFoundSomething;
    }

private:
    static checker::Report examine(const Sequence& sequence, checker::FrameSource source) {
        Progress progress("Checking", sequence.frames.size());
        source.on_frame_done = [&progress] { progress.advance(); };
        return checker::check_sequence(sequence, source);
    }

    std::filesystem::path sequence_;
    std::filesystem::path result_;
    std::filesystem::path page_;
    bool no_page_ = false;
    bool json_ = false;
};

class VerifyCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("A", a_, "A dump, or a folder that `vernier upscale` wrote");
        arguments.path("B", b_, "Another");
        arguments.path("--picture", picture_, "The difference picture to write (default: difference.png in B)");
        arguments.flag("--no-picture", no_picture_, "Only print the report");
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        if (!picture_.empty()) require_extension("--picture", picture_, ".png");
        checker::Verification verification(a_, b_);
        {
            Progress progress("Comparing", verification.frame_count());
            verification.compare([&progress] { progress.advance(); });
        }
        std::filesystem::path written;
        if (const auto png = no_picture_ ? std::nullopt : verification.difference_picture()) {
            written = picture_.empty() ? b_ / "difference.png" : picture_;
            write_file(written, *png);
        }
        fmt::print("{}", json_ ? verification.to_json(written) : verification.to_text(written));
        return verification.differences().empty() ? ExitStatus::kDone : ExitStatus::kFoundSomething;
    }

private:
    std::filesystem::path a_;
    std::filesystem::path b_;
    std::filesystem::path picture_;
    bool no_picture_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }
std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace vernier::tools
