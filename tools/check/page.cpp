// A report as one HTML file, with no script.
#include <fmt/core.h>

#include "check/check.hpp"
#include "check/tracking.hpp"
#include "metrics/html.hpp"
#include "metrics/png.hpp"
#include "sequence/dump.hpp"

namespace vernier::tools::checker {
namespace {

constexpr const char* kStyle = R"(circle { fill: #ff7a45; stroke: #000; stroke-width: 0.1%; }
circle.agrees { fill: none; stroke: #5cf2ff; stroke-width: 0.3%; }
)";

std::string figure_html(const Figure& figure, const FrameSource& source) {
    constexpr float kMiddleGrey = 0.25F;
    constexpr uint32_t kMarksAcross = 140;
    ColorImage color = source.input(figure.frame).color;
    for (Half& value : color.values()) value = value.isFinite() ? value : Half(0);
    // Metered, so that the evidence shows even when the exposure is the mistake.
    const float exposure = kMiddleGrey / std::max(typical_luminance(color), 1e-6F);
    const auto [width, height] = color.size();
    std::string html =
        fmt::format(R"(<figure><svg viewBox="0 0 {0} {1}" role="img"><image width="{0}" height="{1}" href="{2}"/>)",
                    width, height, png_data_url(to_display(color, exposure)));
    for (const Mark& mark : figure.marks) {
        html += fmt::format(R"(<circle cx="{}" cy="{}" r="{:.3}"{}/>)", mark.x, mark.y,
                            static_cast<double>(width) / kMarksAcross, mark.agrees ? R"( class="agrees")" : "");
    }
    return html +
           fmt::format("</svg><figcaption>Frame {}: {}</figcaption></figure>\n", figure.frame, escaped(figure.caption));
}

std::string finding_html(const Finding& finding, const FrameSource& source) {
    std::string html = fmt::format("<article><h3>{}</h3><p><code>{}</code>: {}</p><div class=\"row\">\n",
                                   escaped(finding.change), escaped(finding.cause), escaped(finding.seen));
    for (const Figure& figure : finding.figures) html += figure_html(figure, source);
    return html + "</div></article>\n";
}

std::string notes_html(const char* heading, const std::vector<Note>& notes) {
    if (notes.empty()) return "";
    std::string html = fmt::format("<h2>{}</h2><table>\n", heading);
    for (const Note& note : notes)
        html += fmt::format("<tr><th>{}<td>{}\n", escaped(note.subject), escaped(note.reason));
    return html + "</table>\n";
}

std::string rankings_html(const std::vector<Ranking>& rankings) {
    if (rankings.empty()) return "";
    std::string html =
        "<h2>Hypotheses</h2><p class=\"quiet\">The share of the patches whose movement each explains.</p><div "
        "class=\"row\">\n";
    for (const Ranking& ranking : rankings) {
        html += fmt::format("<table><caption>{}</caption>\n", escaped(ranking.subject));
        for (const Ranking::Entry& entry : ranking.entries) {
            html += fmt::format("<tr{}><td>{}<td><meter value=\"{:.3f}\"></meter> <span>{:.0f}%</span>\n",
                                entry.chosen ? R"( class="chosen")" : "", escaped(entry.name), entry.explained,
                                100 * entry.explained);
        }
        html += "</table>\n";
    }
    return html + "</div>\n";
}

}  // namespace

std::string to_page(const Sequence& sequence, const FrameSource& source, const Report& report) {
    std::string html = fmt::format("{}<h1>{}</h1><p class=\"quiet\">{}: {} frames for a display of {}</p>\n",
                                   html_head("Vernier check", kStyle), headline(report),
                                   escaped((sequence.folder / ".").lexically_normal().string()), sequence.frames.size(),
                                   to_string(sequence.display_size));
    if (const Dump* dump = sequence.dump.get()) {
        html += fmt::format("<p class=\"quiet\">Dumped from {} on {}</p>\n", escaped(dump->upscaler),
                            escaped(dump->device));
    }
    if (std::ranges::any_of(report.findings, [](const Finding& finding) { return !finding.figures.empty(); })) {
        html +=
            "<p class=\"quiet\">A blue ring is a patch that fits the explanation, and an orange dot a place that does "
            "not.</p>\n";
    }
    for (const Finding& finding : report.findings) html += finding_html(finding, source);
    return html + rankings_html(report.rankings) + notes_html("This sequence cannot tell", report.undecided) +
           notes_html("Passed", report.passed);
}

}  // namespace vernier::tools::checker
