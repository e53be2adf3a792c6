#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reports.hpp"
#include "metrics/comparison.hpp"
#include "sequence/files.hpp"
#include "sequence/report_file.hpp"

namespace vernier::tools {
namespace {

std::string or_dash(const std::optional<double>& score, int digits) {
    return score ? fmt::format("{:.{}f}", *score, digits) : "-";
}

void print_table(const std::vector<ScoredResult>& results) {
    constexpr const char* kRow = "{:>8}{:>8}{:>13}{:>16}{:>12}  {}\n";
    fmt::print(kRow, "PSNR dB", "SSIM", "temporal dB", "worst tiles dB", "highlights", "result");
    for (const ScoredResult& result : results) {
        const Scores& mean = result.mean;
        fmt::print(kRow, or_dash(mean.psnr, 2), or_dash(mean.ssim, 4), or_dash(mean.temporal_psnr, 2),
                   or_dash(mean.worst_tiles_psnr, 2), or_dash(mean.highlights.share(), 3), result.folder.string());
    }
}

class CompareCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.path("SEQUENCE", sequence_, "A sequence with references");
        arguments.paths("RESULT", folders_, "Folders that `vernier upscale` wrote");
        arguments.path("--html", page_, "The page to write (default: compare.html in the last RESULT)");
        arguments.flag("--no-html", no_page_, "Only print the scores");
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        const std::filesystem::path page = page_.empty() ? folders_.back() / "compare.html" : page_;
        require_extension("--html", page, ".html");

        const Sequence sequence = read_sequence(sequence_);
        if (!no_page_) require_separate_report(sequence_, sequence, page);
        const std::vector<ScoredResult> results = score(sequence);
        if (json_) {
            fmt::print("{}\n", comparison_json(sequence, results));
        } else {
            print_table(results);
        }
        if (no_page_) return ExitStatus::kDone;
        write_file(page, comparison_page(sequence, results));
        if (!json_) fmt::print("Pictures: {}\n", page.string());
        return ExitStatus::kDone;
    }

private:
    [[nodiscard]] std::vector<ScoredResult> score(const Sequence& sequence) const {
        Progress progress("Scoring", folders_.size() * sequence.frames.size());
        std::vector<ScoredResult> results(folders_.size());
        std::ranges::transform(folders_, results.begin(), [&](const std::filesystem::path& folder) {
            return score_result(sequence, folder, [&progress] { progress.advance(); });
        });
        return results;
    }

    std::filesystem::path sequence_;
    std::vector<std::filesystem::path> folders_;
    std::filesystem::path page_;
    bool no_page_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace vernier::tools
