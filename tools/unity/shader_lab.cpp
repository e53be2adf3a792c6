#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "unity/generators.hpp"
#include "unity/hlsl.hpp"
#include "unity/layout.hpp"
#include "unity/variants.hpp"

namespace vernier::unity {
namespace {

// Unity refuses structs among a shader's uniforms, so they are copied out of an array. The compiler drops the copies.
std::string add_constant_reader(const Shader& shader, Files& files) {
    std::string body;
    for (const Member& member : members_of(shader)) {
        if (member.is_struct) continue;
        const std::string swizzle = std::string("xyzw").substr(member.offset % 4, member.length);
        body += fmt::format("    {} = {}vernier_constants[{}]{};\n", member.path,
                            member.type.starts_with('i') ? '(' + hlsl_type(member.type) + ')' : "", member.offset / 4,
                            member.length == 4 ? "" : '.' + swizzle);
    }
    const std::string text = generated_from("uniform blocks") + "\nvoid read_constants() {\n" + body + "}\n";
    const auto same = std::ranges::find(files, text, &Files::value_type::second);
    // Many shaders share one, so it takes as little of the first one's name as will tell it apart.
    const auto path_for = [&](const char* pattern) {
        return fmt::format("{}constants/{}.hlsl", kHlslFolder,
                           body.empty() ? "none" : find(shader.name, pattern).at(0));
    };
    const std::string path = files.contains(path_for("[^_]+")) ? path_for("[^_]+_[^_]+") : path_for("[^_]+");
    return (same == files.end() ? files.emplace(path, text).first : same)->first.substr(std::strlen(kHlslFolder));
}

// The defines and includes of one stage.
std::string stage_of(const Shader& shader, Files& files) {
    static const std::string kSources = read_text(VERNIER_SHADER_SOURCES);
    const Match source = find(kSources, fmt::format(R"((?:^|\n){} (\S+) (.*))", shader.name));
    std::string text;
    for (const Match& define : find_all(source.at(2), "([^,=]+)(?:=([^,]+))?")) {
        text += fmt::format("#define {}{}\n", define[1], define[2].empty() ? "" : ' ' + define[2]);
    }
    text += fmt::format("#include \"../{}\"\n", add_hlsl(source[1], files));
    return text + fmt::format("#include \"../{}\"\n", add_constant_reader(shader, files));
}

std::string preprocessor_test(When when) {
    std::string test;
    for (const Keyword& keyword : keywords()) {
        const bool on = (when.all & keyword.when.all) == keyword.when.all;
        if (on || (when.none & keyword.when.all) == keyword.when.all) {
            test += fmt::format("{}{}defined({})", test.empty() ? "" : " && ", on ? "" : "!", keyword.name);
        }
    }
    return test;
}

// A render graph's attachments have no gaps, so targets are numbered afresh for each set of them.
std::string target_defines(const Packaged& packaged, const Pass& pass) {
    const auto defines = [&](const Variant& variant) {
        std::string text;
        int slot = 0;
        for (const Binding* target : targets_of(pass)) {
            if (target->applies_in(variant)) text += fmt::format("#define VNR_TARGET_{} {}\n", slot++, target->name);
        }
        return text;
    };
    const std::vector<FlagBits> variants = packaged.variants_of(pass);
    std::set<std::string> sets;
    for (const FlagBits flags : variants) sets.insert(defines(variant_of(flags)));
    if (sets.size() == 1) return *sets.begin();
    std::string text;
    for (const std::string& set : sets) {
        const When when = when_among(variants, [&](const Variant& variant) { return defines(variant) == set; });
        text += fmt::format("#{} {}\n{}", text.empty() ? "if" : "elif", preprocessor_test(when), set);
    }
    return text + "#endif\n";
}

std::string add_program(const Packaged& packaged, const Pass& pass, Files& files) {
    const std::string path =
        fmt::format("{}passes/{}.{}.hlsl", kHlslFolder, packaged.name, replace(pass.shader->name, "_fragment", ""));
    const std::string vertex = stage_of(*pass.vertex_shader, files);
    const std::string fragment = stage_of(*pass.shader, files);
    files[path] = fmt::format(R"({}
#define VNR_CONSTANT_VECTORS {}

#if defined(SHADER_STAGE_VERTEX)
#define VNR_VERTEX
{}#else
#define VNR_FRAGMENT
{}{}#endif

#include "../../Entry.hlsl"
)",
                              generated_from("pass tables"), packaged.constant_vectors(), vertex, fragment,
                              target_defines(packaged, pass));
    return replace(path, "^Runtime", "../..");
}

// Unlike shader_feature, multi_compile keeps its variants in a build though no material asset uses them.
std::string keyword_pragmas(const Packaged& packaged, const Pass& pass) {
    std::map<int, std::vector<const Keyword*>> groups;
    const std::vector<FlagBits> variants = packaged.variants_of(pass);
    for (const Keyword& keyword : keywords()) {
        const bool occurs = std::ranges::any_of(variants, [&](FlagBits flags) { return keyword.when.holds(flags); });
        if (occurs && matters(keyword, packaged, pass)) groups[keyword.group].push_back(&keyword);
    }
    std::string pragmas;
    for (const auto& entry : groups) {
        const auto has_none = [&](FlagBits flags) {
            return std::ranges::none_of(entry.second,
                                        [&](const Keyword* keyword) { return keyword->when.holds(flags); });
        };
        pragmas +=
            std::string("#pragma multi_compile_local_fragment") + (std::ranges::any_of(variants, has_none) ? " _" : "");
        for (const Keyword* keyword : entry.second) pragmas += ' ' + keyword->name;
        pragmas += '\n';
    }
    return pragmas;
}

std::string indented(const std::string& text) { return replace(text, "(.+\n)", "    $1"); }

std::string block_of(const std::string& head, const std::string& body) {
    return head + "\n{\n" + indented(body) + "}\n";
}

// `setup` is what each program starts with.
std::string sub_shader(const Packaged& packaged, const std::string& setup, Files& files) {
    std::string body = "Cull Off\nZWrite Off\nZTest Always\nBlend Off\n";
    for (const Pass* pass : packaged.passes) {
        body += '\n' +
                block_of("Pass",
                         fmt::format(
                             "Name \"{}\"\nHLSLPROGRAM\n{}#pragma vertex Vertex\n"
                             "#pragma fragment Fragment\n#pragma editor_sync_compilation\n{}#include \"{}\"\nENDHLSL\n",
                             pass->name, setup, keyword_pragmas(packaged, *pass), add_program(packaged, *pass, files)));
    }
    return block_of("SubShader", body);
}

}  // namespace

void add_shaders(Files& files) {
    for (const Packaged& packaged : packaged_techniques()) {
        const bool gathers =
            std::ranges::any_of(packaged.passes, [](const Pass* pass) { return pass->shader->has_plain_fetch; });
        std::string body = sub_shader(packaged, gathers ? "#pragma target 4.5\n" : "#pragma target 3.5\n", files);
        if (gathers) {
            body +=
                "\n// For OpenGL ES 3.0 and WebGL 2, which have no gathers, and OpenGL before 4.3.\n" +
                sub_shader(packaged,
                           "#pragma target 3.5\n#pragma only_renderers gles3 glcore\n#define VNR_PLAIN_FETCH\n", files);
        }
        files["Runtime/Resources/Vernier/" + packaged.name + ".shader"] =
            generated_from("pass tables") + block_of("Shader \"Hidden/Vernier/" + packaged.name + '"', body);
    }
}

}  // namespace vernier::unity
