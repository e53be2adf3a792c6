#include <fmt/core.h>

#include <algorithm>

#include "core/variants.hpp"
#include "unity/generators.hpp"
#include "unity/layout.hpp"
#include "unity/variants.hpp"

namespace vernier::unity {
namespace {

// By Format and by SizeRule.
constexpr std::array kCSharpFormats{"None", "R8",    "RG8",     "RGBA8", "RGB10A2",
                                    "R16F", "RG16F", "RGBA16F", "R32F",  "RGBA32F"};
constexpr std::array kCSharpSizeRules{"Render", "Output", "RenderOrOutput", "OneTexel"};

std::string csharp_flags(FlagBits flags) {
    std::string text;
    for (size_t bit = 0; bit < std::size(kFlags); ++bit) {
        if ((flags >> bit & 1U) != 0) text += (text.empty() ? "Flags." : " | Flags.") + pascal_case(kFlags[bit].name);
    }
    return text;
}

std::string csharp_when(When when) {
    const std::string none = when.none == 0 ? "" : "none: " + csharp_flags(when.none);
    return fmt::format("new When({}{}{})", csharp_flags(when.all), when.all != 0 && when.none != 0 ? ", " : "", none);
}

// As a further member of an initialiser, unless it always holds.
std::string when_member(const char* member, const std::vector<FlagBits>& variants, const VariantTest& test) {
    const When when = when_among(variants, test);
    return (when.all | when.none) == 0 ? "" : fmt::format(", {} = {}", member, csharp_when(when));
}

// Its place in a list, to which it is added if it is new.
template <typename Value>
size_t place_in(std::vector<Value>& list, const Value& value) {
    const size_t place = std::ranges::find(list, value) - list.begin();
    if (place == list.size()) list.push_back(value);
    return place;
}

class TechniqueWriter {
public:
    TechniqueWriter(const Packaged& packaged, std::vector<std::string>& texture_names)
        : packaged_(packaged), technique_(*packaged.technique), texture_names_(texture_names) {}

    std::string write() {
        std::string passes;
        for (const Pass* pass : packaged_.passes) passes += pass_rule(*pass);
        std::string images;
        for (const Image* image : own_images_) images += image_rule(*image);
        const vnr_upscaler& info = technique_.info;
        return fmt::format(R"(
        public static Technique {0} {{ get; }} = new Technique
        {{
            Id = "{1}", Name = "{2}", ShaderResource = "Vernier/{0}",
            Temporal = {3}, CanSharpen = {4}, UpscalesAlpha = {5}, TakesReactiveMask = {6},
            MetersExposure = {7}, HasOffScreenForm = {8}, HasHalfPrecision = {9}, HasStillCameraForm = {10},
            SinglePassBelow = {11}f, FullSizeBelow = {12}f, ExtraMipBias = {13}f,
            FlipAt = {14}, Planner = Planners.{0},
            OwnImages = new ImageRule[]
            {{
{15}            }},
            Passes = new[]
            {{
{16}            }},
        }};
)",
                           packaged_.name, info.id, info.name, info.temporal, info.can_sharpen, info.upscales_alpha,
                           info.reactive_mask != VNR_REACTIVE_NONE, info.meters_exposure, info.works_in_place,
                           packaged_.has_half(), technique_.forms.still_camera, technique_.forms.single_pass_below,
                           technique_.forms.full_size_below, technique_.mip_bias, technique_.constant_bytes / 4, images,
                           passes);
    }

private:
    size_t number_of(const Image& image) {
        if (image.lifetime == Lifetime::kHost) return image.host;
        size_t number = kHostImageCount;
        for (size_t earlier = place_in(own_images_, &image); earlier > 0; --earlier) {
            number += own_images_[earlier - 1]->lifetime == Lifetime::kPingPong ? 2 : 1;
        }
        return number;
    }

    // Empty if no variant has it.
    std::string binding_rule(const Pass& pass, const Binding& binding) {
        const auto exists = [&](const Variant& variant) { return has_binding(technique_, variant, binding); };
        const std::vector<FlagBits> variants = packaged_.variants_of(pass);
        if (those_of(variants, exists).empty()) return "";
        const std::string property =
            binding.writes() ? "" : fmt::format(", Property = {}", place_in(texture_names_, std::string(binding.name)));
        if (binding.access == Access::kLinear) place_in(filtered_, binding.image);
        return fmt::format("                        new Binding {{ Image = {}{}{}{} }}, // {}\n",
                           number_of(*binding.image), property, binding.previous ? ", Previous = true" : "",
                           when_member("When", variants, exists), binding.name);
    }

    std::string pass_rule(const Pass& pass) {
        std::string inputs;
        for (const Binding& binding : pass.bindings) {
            if (!binding.writes()) inputs += binding_rule(pass, binding);
        }
        std::string targets;
        for (const Binding* target : targets_of(pass)) targets += binding_rule(pass, *target);
        const auto runs = [&](const Variant& variant) { return pass.runs_in(variant); };
        return fmt::format(R"(                new PassRule
                {{
                    Name = "{}"{},
                    Inputs = new[]
                    {{
{}                    }},
                    Targets = new[]
                    {{
{}                    }},
                }},
)",
                           pass.name, when_member("When", packaged_.variants, runs), inputs, targets);
    }

    [[nodiscard]] std::string image_rule(const Image& image) const {
        if (image.fixed_size != vnr_size{1, 1}) throw std::runtime_error("the package's fixed images have one texel");
        const auto written = [&](const Variant& variant) { return has_image(technique_, variant, image); };
        return fmt::format(
            "                new ImageRule {{ Name = \"{}\", Format = ImageFormat.{}, Size = SizeRule.{}, Border = {}, "
            "Persistent = {}, Filtered = {}{} }},\n",
            image.name, kCSharpFormats.at(static_cast<size_t>(image.format)),
            kCSharpSizeRules.at(static_cast<size_t>(image.size)), image.border, image.lifetime == Lifetime::kPingPong,
            std::ranges::count(filtered_, &image) != 0, when_member("Written", packaged_.variants, written));
    }

    const Packaged& packaged_;
    const Technique& technique_;
    std::vector<std::string>& texture_names_;
    std::vector<const Image*> own_images_;
    std::vector<const Image*> filtered_;
};

std::string shaders_class(const std::vector<std::string>& texture_names) {
    size_t vectors = 0;
    for (const Packaged& packaged : packaged_techniques()) vectors = std::max(vectors, packaged.constant_vectors());
    std::string textures;
    for (const std::string& name : texture_names) textures += fmt::format("            \"{}\",\n", name);
    std::string names;
    std::string rules;
    for (const Keyword& keyword : keywords()) {
        names += fmt::format("            \"{}\",\n", keyword.name);
        rules += fmt::format("            {},\n", csharp_when(keyword.when));
    }
    std::string flags;
    for (size_t bit = 0; bit < std::size(kFlags); ++bit) {
        flags += fmt::format("        {} = 1 << {},\n", pascal_case(kFlags[bit].name), bit);
    }
    return fmt::format(R"(    /// <summary>The names by which the shaders are fed.</summary>
    public static class Shaders
    {{
        /// <summary>An array of vectors. No shader's is longer than <see cref="ConstantVectors"/>.</summary>
        public const string ConstantsName = "vernier_constants";
        public const int ConstantVectors = {};

        public static readonly string[] TextureNames =
        {{
{}        }};

        /// <summary>They are local keywords, and a shader declares only those that change it.</summary>
        public static readonly string[] KeywordNames =
        {{
{}        }};

        internal static readonly When[] KeywordRules =
        {{
{}        }};
    }}

    [System.Flags]
    internal enum Flags
    {{
        None = 0,
{}    }}
)",
                       vectors, textures, names, rules, flags);
}

// Members are known by the last word of their path.
std::string offsets_class(const std::string& name, const std::map<std::string, uint32_t>& offsets) {
    std::string text = fmt::format("        internal static class {}\n        {{\n", name);
    for (const auto& [word, offset] : offsets)
        text += fmt::format("            public const int {} = {};\n", word, offset);
    return text + "        }\n";
}

// The trained weights of the temporal family follow its Geometry, and have no other constants beside them.
std::string layout_class() {
    std::map<std::string, std::map<std::string, uint32_t>> classes;
    for (const Packaged& packaged : packaged_techniques()) {
        for (const Pass* pass : packaged.passes) {
            for (const Member& member : members_of(*pass->shader)) {
                const std::string word = pascal_case(replace(member.path, R"(.*\.)", ""));
                if (member.path == "geometry") {
                    classes["Geometry"]["End"] = member.offset + member.length;
                } else if (!member.path.starts_with("weights")) {
                    classes[member.path.starts_with("geometry.") ? "Geometry" : packaged.name][word] = member.offset;
                }
            }
        }
    }
    std::string text = "    // Where the constants lie, counted in floats.\n    internal static class Layout\n    {\n";
    for (const auto& [name, offsets] : classes) text += offsets_class(name, offsets);
    return text + "    }\n";
}

}  // namespace

void add_csharp_tables(Files& files) {
    std::vector<std::string> texture_names;
    std::string techniques = "    public sealed partial class Technique\n    {";
    for (const Packaged& packaged : packaged_techniques())
        techniques += TechniqueWriter(packaged, texture_names).write();
    add_csharp("Techniques", "pass tables", techniques + "    }\n", files);
    add_csharp("Shaders", "pass tables", shaders_class(texture_names), files);
    add_csharp("Layout", "uniform blocks", layout_class(), files);
}

}  // namespace vernier::unity
