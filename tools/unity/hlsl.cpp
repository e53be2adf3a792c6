#include "unity/hlsl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace vernier::unity {
namespace {

// What is never or always defined where it is asked about. The package has no compute, float16_t or debug views.
const std::map<std::string, bool> kKnownMacros{{"__cplusplus", false},         {"VNR_COMPUTE", false},
                                               {"VNR_FRAGMENT", true},         {"VNR_HALF_FLOAT16", false},
                                               {"TEMPORAL_FUSED_PASS", false}, {"TEMPORAL_REJECTION_PASS", false}};
// The package has its own of these.
const std::map<std::string, std::string> kReplacedFiles{{"common/shared.h", "../Dialect.hlsl"},
                                                        {"common/rotation.glsl", "../Flip.hlsl"}};

// Stands for a comment while the code round it is rewritten.
constexpr const char* kCommentMark = "@";

// One #if, as far as it has been read.
struct Conditional {
    bool live = true;
    bool settled = false;  // no later branch can be taken
    bool written = false;  // some branch is left to the package's compiler

    // What stays of the line that starts its next branch.
    std::string branch(const std::string& line) {
        const Match simple = find(line, R"(^#(?:if(n?)def |(?:el)?if defined\()(\w+)\)?$)");
        const auto macro = simple.empty() ? kKnownMacros.end() : kKnownMacros.find(simple[2]);
        const bool known = macro != kKnownMacros.end();
        live = !settled && (!known || macro->second == simple[1].empty());
        if (!live) return "";
        settled = known || line.starts_with("#else");
        if (settled) return written ? "#else\n" : "";
        return (std::exchange(written, true) ? line : replace(line, "^#el", "#")) + '\n';
    }
};

std::string without_known_conditionals(const std::string& glsl) {
    std::vector<Conditional> open;
    std::string text;
    for (const std::string& line : lines_of(glsl)) {
        std::string kept = line + '\n';
        if (line.starts_with("#if")) open.emplace_back();
        if (line.starts_with("#if") || line.starts_with("#el")) kept = open.back().branch(line);
        if (line.starts_with("#endif")) {
            kept = open.back().written ? kept : "";
            open.pop_back();
        }
        if (std::ranges::all_of(open, &Conditional::live)) text += kept;
    }
    text = replace(text, R"(defined\((__cplusplus|VNR_COMPUTE)\) \|\| )", "");
    return replace(text, R"((#version|#extension|// clang-format|#define saturate\().*\n)", "");
}

// Calls visit(name, arguments) for each call of a name that fits the pattern, and puts what it returns in its place.
std::string replace_calls(
    const std::string& code, const std::string& names,
    const std::function<std::string(const std::string&, const std::vector<std::string>&)>& visit) {
    const Match call = find(code, R"(\b()" + names + R"()\()");
    if (call.empty()) return code;
    size_t start = code.find(call[0]);
    while (start > 0 && (std::isalnum(code[start - 1]) != 0 || code[start - 1] == '_')) {
        start = code.find(call[0], start + 1);
    }
    std::vector<std::string> arguments(1);
    size_t at = start + call[0].size();
    for (int depth = 0; depth > 0 || code.at(at) != ')'; ++at) {
        depth += static_cast<int>(code.at(at) == '(') - static_cast<int>(code[at] == ')');
        if (depth == 0 && code[at] == ',') {
            arguments.emplace_back();
        } else {
            arguments.back() += code[at];
        }
    }
    for (std::string& argument : arguments) argument = replace_calls(argument, names, visit);
    return code.substr(0, start) + visit(call[1], arguments) + replace_calls(code.substr(at + 1), names, visit);
}

std::string call_of(const std::string& name, const std::vector<std::string>& arguments) {
    std::string call = name;
    for (const std::string& argument : arguments) call += (call.size() == name.size() ? "(" : ",") + argument;
    return call + ")";
}

// HLSL builds a vector only from all of its parts, and blends only by numbers. Dialect.hlsl has the other functions.
std::string with_hlsl_calls(const std::string& code) {
    const auto rewrite = [](const std::string& name, const std::vector<std::string>& arguments) {
        if (name == "mix") {
            return call_of(find(arguments.at(2), R"(^\s*(greater|less)Than)").empty() ? "lerp" : "pick", arguments);
        }
        return call_of((arguments.size() == 1 ? "to_" : "") + hlsl_type(replace(name, "^to_", "")), arguments);
    };
    return replace_calls(code, "(?:i?vec|to_half)[234]|float|mix", rewrite);
}

// HLSL has no constructors, so each struct that could have one gets a function, and make_NAME calls it.
std::string with_constructors(const std::string& code) {
    const std::string calls = replace(code, R"(\b([A-Z][a-z]\w*)\()", "make_$1(");
    return replace_each(calls, R"(\nstruct (\w+) \{([^}]*)\};)", [](const Match& type) {
        static const std::set<std::string> kOnlyRead{"Geometry", "Weights", "Constants", "Mapping", "PixelGrid"};
        if (kOnlyRead.contains(type[1]) || type[2].find('[') != std::string::npos) return type[0];
        std::string parameters;
        std::string names;
        for (const Match& members : find_all(type[2], R"((\w+) ([\w, ]+);)")) {
            for (const Match& name : find_all(members[2], R"(\w+)")) {
                parameters += fmt::format("{}{} {}", names.empty() ? "" : ", ", members[1], name[0]);
                names += (names.empty() ? "" : ", ") + name[0];
            }
        }
        return fmt::format("{0}\n{1} make_{1}({2}) {{\n    {1} made = {{{3}}};\n    return made;\n}}", type[0], type[1],
                           parameters, names);
    });
}

// A global is a uniform unless it is static, and FXC refuses to copy a variable that is only partly set.
std::string with_hlsl_variables(const std::string& code) {
    std::string text;
    bool in_struct = false;
    for (const std::string& line : lines_of(code)) {
        in_struct = line.starts_with("struct ") || (in_struct && !line.starts_with("};"));
        text += in_struct ? line : replace(line, R"(^( +)(?!return)(\w+) (\w+);)", "$1$2 $3 = ($2)0;");
        text += '\n';
    }
    text = replace(text, R"(\bout (\w+ \w+[,)]))", "inout $1");
    return replace(text, R"(\n((const )?\w+ \w+( =|;|\[)))", "\nstatic $1");
}

// Constants and varyings become globals, which Entry.hlsl fills. A sampler2D becomes a texture and whether it filters.
std::string with_hlsl_interface(std::string code) {
    code = replace_each(code, R"(layout\(std140[^)]*\) uniform ConstantBlock\s*\{\s*([^}]*)\};)",
                        [](const Match& block) { return replace(block[1], "\n +", "\n"); });
    code = replace(code, R"(layout\(location = (\d)\) (?:in|out) (\w+) (\w+);)",
                   "#define VNR_VARYING_$1 $3\n#define VNR_VARYING_TYPE_$1 $2\n$2 $3;");
    code = replace(code, R"(\bVNR_MEDIUMP (?:float|vec(\d)))", "half$1");
    code = replace(code, R"(\b(?:mediump|highp) (\w))", "$1");
    // The mask is fetched by a function that takes full precision, and HLSL converts no texture.
    code = replace(code, "VNR_MEDIUMP, reactive_image", "highp, reactive_image");
    code = replace(code, R"(\b(?!\w*to_image)(image|\w+_image),)", "$1, $1_filters,");
    code = replace(code, R"(\bVNR_MEDIUMP sampler2D (\w+), )", "Texture2D<half4> $1, bool ");
    return replace(code, R"(\bsampler2D (\w+), )", "Texture2D<float4> $1, bool ");
}

std::string with_hlsl_words(std::string code) {
    code = replace_each(code, R"(\bi?vec[234]\b)", [](const Match& type) { return hlsl_type(type[0]); });
    code = replace(code, R"(\b(main|linear|point|sample|line|triangle|vector|matrix|pass)\b)", "$1_");
    return replace(code, R"(\[\[unroll\]\])", "[unroll]");
}

std::string hlsl_path_of(const std::string& source) { return replace(source, R"(\.glsl$)", "") + ".hlsl"; }

}  // namespace

std::string hlsl_type(const std::string& glsl_type) {
    return replace(replace(glsl_type, "^ivec", "int"), "^vec", "float");
}

std::string add_hlsl(const std::string& source, Files& files) {
    std::string path = hlsl_path_of(source);
    if (!files.try_emplace(kHlslFolder + path).second) return path;

    const std::string folder = source.substr(0, source.find('/') + 1);
    const auto include = [&](const std::string& name) -> std::string {
        const auto replaced = kReplacedFiles.find(name);
        return "#include \"../" + (replaced == kReplacedFiles.end() ? add_hlsl(name, files) : replaced->second) + '"';
    };

    std::vector<std::string> comments;  // and includes
    std::string code = '\n' + without_known_conditionals(read_text(VERNIER_SOURCE_FOLDER "/techniques/" + source));
    code = replace_each(code, R"(//.*|#include "(techniques/)?(.+)\")", [&](const Match& match) {
        comments.push_back(match[2].empty() ? match[0] : include((match[1].empty() ? folder : "") + match[2]));
        return kCommentMark;
    });
    code = with_hlsl_words(with_constructors(with_hlsl_variables(with_hlsl_calls(with_hlsl_interface(code)))));
    auto comment = comments.begin();
    code = replace_each(code, kCommentMark, [&](const Match& /*mark*/) { return *comment++; });
    files[kHlslFolder + path] = generated_from("src/techniques/" + source) + replace(code, "\n\n+", "\n\n");
    return path;
}

}  // namespace vernier::unity
