// A report as text and as JSON.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "check/check.hpp"

namespace vernier::tools::checker {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

std::string notes_as_text(const char* heading, const std::vector<Note>& notes) {
    if (notes.empty()) return "";
    std::string text = fmt::format("\n{}\n", heading);
    for (const Note& note : notes) text += fmt::format("  {}: {}\n", note.subject, note.reason);
    return text;
}

Json notes_as_json(const std::vector<Note>& notes) {
    Json list = Json::array();
    for (const Note& note : notes) list.push_back({{"subject", note.subject}, {"reason", note.reason}});
    return list;
}

}  // namespace

std::string headline(const Report& report) {
    const size_t count = report.findings.size();
    return count == 0 ? "No mistake found" : fmt::format("{} mistake{} found", count, count == 1 ? "" : "s");
}

std::string to_text(const Report& report) {
    std::string text = headline(report) + "\n";
    for (const Finding& finding : report.findings)
        text += fmt::format("\n{}\n  Seen:   {}\n  Change: {}\n", finding.cause, finding.seen, finding.change);
    return text + notes_as_text("This sequence cannot tell", report.undecided) + notes_as_text("Passed", report.passed);
}

std::string to_json(const Sequence& sequence, const Report& report) {
    Json json = {{"version", kReportVersion},
                 {"sequence", sequence.folder.string()},
                 {"frames", sequence.frames.size()},
                 {"findings", Json::array()},
                 {"undecided", notes_as_json(report.undecided)},
                 {"passed", notes_as_json(report.passed)},
                 {"hypotheses", Json::object()}};
    for (const Finding& finding : report.findings)
        json["findings"].push_back({{"cause", finding.cause}, {"seen", finding.seen}, {"change", finding.change}});
    for (const Ranking& ranking : report.rankings) {
        for (const Ranking::Entry& entry : ranking.entries) {
            json["hypotheses"][ranking.subject].push_back(
                {{"name", entry.name}, {"explained", entry.explained}, {"chosen", entry.chosen}});
        }
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace vernier::tools::checker
