// A capture as one HTML file, with no script.
#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "layer/analyzer/report.hpp"
#include "metrics/html.hpp"
#include "metrics/png.hpp"

namespace vernier::layer {
namespace {

using tools::escaped;

constexpr const char* kPageStyle = R"(a { color: #5cf2ff; }
article { border-left-color: #39414f; }
article.marked { border-left-color: #ff7a45; }
mark { padding: 0 6px; border-radius: 3px; background: #ff7a45; color: #12151b; font-size: 13px; }
figure { flex: 0 0 256px; margin: 12px 0; font-size: 13px; }
img { display: block; max-width: 256px; outline: 1px solid #39414f; }
article table { font-size: 13px; }
article tr + tr td { border-top: 1px solid #2a313d; }
code, pre, summary { white-space: pre; }
pre { margin: 4px 0; overflow-x: auto; }
summary { cursor: pointer; }
)";

// Whole numbers are far smaller, as floats, than any float that a game means.
std::string word_text(const std::byte* bytes) {
    float value = 0;
    int32_t whole = 0;
    std::memcpy(&value, bytes, sizeof value);
    std::memcpy(&whole, bytes, sizeof whole);
    return std::isnormal(value) || value == 0 ? fmt::format("{:14.6g}", value) : fmt::format("{:13}i", whole);
}

std::string block_name(const ConstantBlock& block) {
    return block.buffer == 0 ? "push constants"
                             : fmt::format("{} set {} binding {}", block.kind, block.slot.set, block.slot.binding);
}

std::string constants_html(const ConstantBlock& block) {
    if (block.bytes.empty()) return fmt::format("<div class=\"quiet\">{}: not readable</div>", block_name(block));
    std::string html = fmt::format("<details><summary>{}, {} bytes</summary><pre>", block_name(block), block.size);
    for (size_t offset = 0; offset + 4 <= block.bytes.size(); offset += 4)
        html += (offset % 16 == 0 ? fmt::format("\n{:4}", offset) : "") + word_text(&block.bytes[offset]);
    return html + "</pre></details>";
}

std::string work_text(const Step& step) {
    if (step.draws == 0) {
        return step.groups[0] == 0 ? "indirect"
                                   : fmt::format("{}x{}x{} groups", step.groups[0], step.groups[1], step.groups[2]);
    }
    std::string text = fmt::format("{} draw{}", step.draws, step.draws == 1 ? "" : "s");
    if (step.vertices > 0) text += fmt::format(", {} vertices", step.vertices);
    if (step.viewport) text += fmt::format("<br>viewport {:g}x{:g}", step.viewport->width, step.viewport->height);
    if (step.depth.test)
        text += "<br>depth " + escaped(compare_name(step.depth.compare)) + (step.depth.write ? ", written" : "");
    return text + (step.blends ? "<br>blends" : "");
}

std::string link_html(Place place) {
    return fmt::format(R"(<a href="#pass{0}">pass {0}</a>, step {1})", place.pass, place.step);
}

class Page {
public:
    Page(const Capture& capture, const Suggestions& suggestions) : capture_(capture), suggestions_(suggestions) {}

    [[nodiscard]] std::string html() const {
        const std::string name = capture_.application.empty() ? "the program" : capture_.application;
        const std::string title = fmt::format("Frame {} of {}", capture_.frame.number, name);
        std::string html = tools::html_head(title, kPageStyle);
        html += fmt::format("<h1>{}</h1><p class=\"quiet\">{}x{} on {}{}</p>\n", escaped(title),
                            capture_.swapchain_size.width, capture_.swapchain_size.height, escaped(capture_.device),
                            capture_.engine.empty() ? "" : ", engine " + escaped(capture_.engine));
        html += suggestions_html() + "<h2>Passes</h2>\n";
        for (size_t index = 0; index < capture_.frame.passes.size(); ++index) html += pass_html(index);
        return html;
    }

private:
    [[nodiscard]] std::string image_html(const ImageUse& use) const {
        const CapturedImage& image = capture_.images.at(use.image);
        std::string text = fmt::format("#{} ", use.image);
        if (!image.name.empty()) text += "<b>" + escaped(image.name) + "</b> ";
        text += fmt::format("{}x{} {}", image.extent.width, image.extent.height, format_name(image.format));
        if (image.samples > 1) text += fmt::format(", {} samples", image.samples);
        if (use.level > 0) text += fmt::format(", level {}", use.level);
        if (use.layer > 0) text += fmt::format(", layer {}", use.layer);
        return text + (image.presentable ? ", swapchain" : "");
    }

    [[nodiscard]] std::string suggestions_html() const {
        const auto image = [&](std::optional<uint32_t> id) { return id ? image_html({*id}) : "not found"; };
        const auto place = [](std::optional<Place> at) { return at ? link_html(*at) : "not found"; };
        std::string html = fmt::format(
            "<h2>Suggestions</h2><table>\n<tr><th>Depth<td>{}\n<tr><th>Scene colour<td>{}\n"
            "<tr><th>Post-processing begins<td>{}\n<tr><th>The UI begins<td>{}\n",
            image(suggestions_.depth), image(suggestions_.scene_color), place(suggestions_.post_processing),
            place(suggestions_.ui));
        for (const auto& [at, block, found] : suggestions_.matrices) {
            html += fmt::format("<tr><th>{}<td>{}, {}, offset {}, {}{}{}\n", kind_name(found.kind), link_html(at),
                                block_name(capture_.frame.passes[at.pass].steps[at.step].constants[block]),
                                found.offset, layout_name(found.layout), found.changed ? "; changes" : "",
                                found.confirmed ? "; agrees with the others" : "");
        }
        for (const auto& [at, cause] : suggestions_.unscalable)
            html += fmt::format("<tr><th>Cannot be scaled<td>{}. {}\n", link_html(at), escaped(cause));
        html += "</table>\n";
        for (const std::string& doubt : suggestions_.doubts) html += "<p>" + escaped(doubt) + "</p>\n";
        if (!suggestions_.profile.empty())
            html += "<details><summary>The draft, profile.toml</summary><pre>" + escaped(suggestions_.profile) +
                    "</pre></details>\n";
        return html;
    }

    [[nodiscard]] std::string target_html(const CapturedTarget& target) const {
        std::string html = "<figure>";
        if (!target.thumbnail.empty())
            html += fmt::format(R"(<img alt="" src="{}">)", tools::png_data_url(target.thumbnail));
        html += fmt::format("<figcaption>{}, {}: {}", target.role, target.load, image_html(target.use));
        if (target.use.image == suggestions_.depth) html += " <mark>depth</mark>";
        if (target.use.image == suggestions_.scene_color) html += " <mark>scene colour</mark>";
        return html + "</figcaption></figure>\n";
    }

    [[nodiscard]] std::string marks_html(Place place) const {
        return std::string(place == suggestions_.post_processing ? " <mark>post-processing</mark>" : "") +
               (place == suggestions_.ui ? " <mark>UI</mark>" : "");
    }

    [[nodiscard]] std::string step_html(const Step& step, Place place) const {
        std::string html = fmt::format("<tr><td>{}{}<td>", place.step, marks_html(place));
        for (const auto& [stage, hash] : {std::pair("vertex", step.vertex_hash),
                                          {"fragment", step.fragment_hash},
                                          {"compute", step.compute_hash}}) {
            if (hash != 0) html += fmt::format("<div><code>{}</code> {}</div>", hash_text(hash), stage);
        }
        html += "<td>" + work_text(step) + "<td>";
        for (const BoundImage& bound : step.images) {
            html += fmt::format("<div>{} set {} binding {}: {}</div>", bound.storage ? "storage" : "sampled",
                                bound.slot.set, bound.slot.binding, image_html(bound.use));
        }
        for (const ConstantBlock& block : step.constants) html += constants_html(block);
        return html + "\n";
    }

    [[nodiscard]] std::string pass_html(size_t index) const {
        const CapturedPass& pass = capture_.frame.passes[index];
        const auto is_here = [&](std::optional<Place> place) { return place && place->pass == index; };
        std::string html =
            fmt::format(R"(<article id="pass{0}"{1}><h3>{0}. {2} {3}{4}</h3>)", index,
                        is_here(suggestions_.post_processing) || is_here(suggestions_.ui) ? R"( class="marked")" : "",
                        pass.kind, escaped(pass.label), pass.source ? marks_html({index}) : "");
        if (pass.subpass > 0) html += fmt::format("<div>Subpass {}</div>", pass.subpass);
        if (pass.source) html += "<div>From " + image_html(*pass.source) + "</div>";
        if (pass.pictured_late)
            html += "<div class=\"quiet\">Pictures and constants are from the end of its command buffer.</div>";
        html += "<div class=\"row\">\n";
        for (const CapturedTarget& target : pass.targets) html += target_html(target);
        html += "</div><table>\n";
        for (size_t step = 0; step < pass.steps.size(); ++step) html += step_html(pass.steps[step], {index, step});
        return html + "</table></article>\n";
    }

    const Capture& capture_;
    const Suggestions& suggestions_;
};

}  // namespace

std::string to_page(const Capture& capture, const Suggestions& suggestions) {
    return Page(capture, suggestions).html();
}

}  // namespace vernier::layer
