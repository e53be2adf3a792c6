#include "metrics/html.hpp"

#include <fmt/core.h>

namespace vernier::tools {

std::string escaped(std::string_view text) {
    std::string html;
    for (const char character : text) {
        const bool is_markup = std::string_view("&<>\"'").find(character) != std::string_view::npos;
        html += is_markup ? fmt::format("&#{:d};", character) : std::string(1, character);
    }
    return html;
}

std::string html_head(std::string_view title, std::string_view style) {
    constexpr const char* kCommonStyle = R"(:root { color-scheme: dark; }
body { max-width: 1200px; margin: auto; padding: 32px 24px; background: #12151b; color: #e7eaf0;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h3 { margin: 0; }
article { margin: 24px 0; padding: 16px 20px; border-left: 4px solid #ff7a45; background: #1a1f28; }
.row { display: flex; flex-wrap: wrap; gap: 16px 32px; align-items: start; }
figure { flex: 1 1 400px; max-width: 720px; margin: 0; }
figcaption, .quiet, th { color: #97a0b0; }
th, td { padding: 2px 12px 2px 0; text-align: left; vertical-align: top; }
th, meter + span { white-space: nowrap; }
caption, .chosen { font-weight: bold; text-align: left; }
)";
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}{}</style>
)",
                       escaped(title), kCommonStyle, style);
}

}  // namespace vernier::tools
