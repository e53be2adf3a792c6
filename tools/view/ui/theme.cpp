#include "view/ui/theme.hpp"

#include <span>

// The build finds the fonts, and the assembler puts them into the program.
asm(".pushsection .rodata\n"
    "kRegularFont: .incbin \"" VERNIER_REGULAR_FONT
    "\"\n"
    "kMediumFont: .incbin \"" VERNIER_MEDIUM_FONT
    "\"\n"
    "kEndOfFonts:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char kRegularFont[];
extern "C" [[gnu::visibility("hidden")]] const char kMediumFont[];
extern "C" [[gnu::visibility("hidden")]] const char kEndOfFonts[];

namespace vernier::tools::view {
namespace {

// Latin, Greek and Cyrillic, for the names of files; then dashes and quotes.
constexpr std::array<ImWchar, 7> kGlyphRanges = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0};

ImFont* add_font(std::span<const char> file, float pixels, const ImWchar* ranges) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;  // Light text on dark looks thin, since it is blended in sRGB.
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                                                      pixels, &config, ranges);
}

void set_colors(ImGuiStyle& style) {
    const auto set = [&](std::initializer_list<ImGuiCol> parts, ImU32 value) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set({ImGuiCol_Text}, color::kText);
    set({ImGuiCol_TextDisabled}, color::kQuiet);
    set({ImGuiCol_WindowBg}, color::kPanel);
    set({ImGuiCol_PopupBg}, IM_COL32(34, 39, 49, 255));
    set({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border}, color::kField);
    set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_ScrollbarGrab},
        color::kHovered);
    set({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive}, color::kChosen);
    set({ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, IM_COL32_BLACK_TRANS);
}

}  // namespace

Fonts apply_theme(const UiScale& scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    set_colors(style);
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.WindowRounding = 10;
    style.FrameRounding = style.PopupRounding = style.ScrollbarRounding = 5;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 2;
    style.DisabledAlpha = 0.4F;
    style.ScaleAllSizes(scale.points_per_unit);

    ImGuiIO& io = ImGui::GetIO();
    io.FontGlobalScale = 1 / scale.pixels_per_point;
    const float pixels = scale.pixels_per_unit();
    const std::span regular(+kRegularFont, +kMediumFont);
    const std::span medium(+kMediumFont, +kEndOfFonts);
    return {add_font(regular, 16 * pixels, kGlyphRanges.data()), add_font(medium, 17 * pixels, nullptr),
            add_font(medium, 13 * pixels, nullptr), add_font(medium, 30 * pixels, nullptr)};
}

}  // namespace vernier::tools::view
