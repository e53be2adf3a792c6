#include "control/auto/saved.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include "core/error.hpp"
#include "core/registry.hpp"

namespace vernier::choosing {
namespace {

constexpr std::string_view kMagic = "vernier-auto ";
constexpr std::string_view kFirstLine = "vernier-auto 1";
constexpr std::string_view kTimeKey = "nanoseconds ";  // whole, since a decimal point would follow the locale
constexpr double kNanosecondsPerMillisecond = 1e6;
constexpr size_t kMostBytes = size_t{4} * VNR_AUTO_SAVED_BYTES;

enum LineNumber : uint8_t { kVersion, kGpu, kDriver, kLibrary, kQuestion, kPick, kTime, kCheck, kLineCount };
using Lines = std::array<std::string_view, kLineCount>;

// By line, from kGpu.
constexpr std::array kDropped{"The saved result was dropped: it is for another GPU.",
                              "The saved result was dropped: the driver has changed.",
                              "The saved result was dropped: it is from another version of Vernier.",
                              "The saved result was dropped: it is for another budget, size, format or option."};

template <typename... Arguments>
Line line_of(const char* format, Arguments... arguments) {
    Line line{};
    std::snprintf(line.data(), line.size(), format, arguments...);
    return line;
}

// In printable ASCII, so that it stays one line in any file.
Line quoted(const char* key, std::string_view name) {
    constexpr size_t kLongestName = 255;
    Line line = line_of("%s \"%.*s\"", key, static_cast<int>(std::min(name.size(), kLongestName)), name.data());
    std::ranges::replace_if(
        line, [](char letter) { return letter != '\0' && (letter < ' ' || letter > '~'); }, '?');
    return line;
}

Line describe(const vnr_auto_candidate& candidate) {
    const vnr_options& options = candidate.options;
    constexpr std::array kPasses{"passes-auto", "passes-one", "passes-two"};
    return line_of("pick %s %s %s %s %s", candidate.upscaler->id,
                   options.stage == VNR_STAGE_COMPUTE ? "compute" : "fragment",
                   options.precision == VNR_PRECISION_FP16 ? "fp16" : "fp32",
                   options.fetch == VNR_FETCH_PLAIN ? "plain" : "gather", kPasses[options.passes]);
}

Line check_of(const Lines& lines) {
    Digest digest;
    for (const std::string_view line : std::span(lines).first(kCheck)) {
        digest.add(line).add("\n");
    }
    return line_of("check %016" PRIx64, digest.value());
}

// A build between two versions may have other shaders or rules.
Line library_line() {
    Digest digest;
    digest.add(rules_digest());
    for (const Technique* technique : built_in_upscalers()) {
        digest.add(technique->network == nullptr ? 0 : technique->network->description_crc);
        for (const Pass& pass : technique->passes) {
            digest.add(pass.shader->hook_mark);
        }
    }
    return line_of("library %d.%d.%d %016" PRIx64, VNR_VERSION_MAJOR, VNR_VERSION_MINOR, VNR_VERSION_PATCH,
                   digest.value());
}

// Of what can change a time or the pick.
Line question_line(Digest digest, const Candidates& candidates) {
    const vnr_context_desc desc = candidates.desc_for(candidates.all().front());
    const vnr_options& options = desc.options;
    for (const vnr_size size : {desc.display_size, desc.max_render_size}) {
        digest.add(size.width).add(size.height);
    }
    digest.add(std::bit_cast<uint32_t>(candidates.wishes().budget_milliseconds));
    digest.add(desc.conventions.color).add(desc.conventions.motion_at_display_size);
    digest.add(options.motion).add(options.alpha).add(options.output);
    digest.add(options.reactive_mask).add(options.exposure_image).add(options.sharpen).add(desc.inference);
    for (const vnr_auto_candidate& candidate : candidates.all()) {
        digest.add(describe(candidate).data());
    }
    return line_of("question %016" PRIx64, digest.value());
}

// Takes the next line that is not blank off the text. A terminating zero counts as space.
std::string_view take_line(std::string_view& text) {
    constexpr std::string_view kSpace{" \t\r\n\0", 5};
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    const std::string_view line(text.data(), std::min(text.find_first_of("\r\n"), text.size()));
    text.remove_prefix(line.size());
    return {line.data(), line.find_last_not_of(kSpace) + 1};
}

vnr_result damaged(const char* how) { return fail(VNR_ERROR_VALUE, "The saved text is damaged: %s.", how); }

vnr_result read_pick(const Lines& lines, Candidates& candidates, Loaded& loaded) {
    const std::string_view time = lines[kTime];
    uint64_t nanoseconds = 0;
    if (time.starts_with(kTimeKey)) {
        std::from_chars(time.data() + kTimeKey.size(), time.data() + time.size(), nanoseconds);
    }
    for (vnr_auto_candidate& candidate : candidates.all()) {
        if (lines[kPick] == describe(candidate).data() && nanoseconds > 0) {
            candidate.measured_milliseconds =
                static_cast<float>(static_cast<double>(nanoseconds) / kNanosecondsPerMillisecond);
            loaded = {&candidate, "It was measured on this device in an earlier run."};
            return VNR_OK;
        }
    }
    return damaged("its pick or time is not one that this question can have");
}

}  // namespace

Identity::Identity(std::string_view gpu, std::string_view driver, Digest backend, const Candidates& candidates)
    : lines{quoted("gpu", gpu), quoted("driver", driver), library_line(), question_line(backend, candidates)} {}

void save(const Identity& identity, const vnr_auto_candidate& pick, std::span<char, VNR_AUTO_SAVED_BYTES> text) {
    const Line form = describe(pick);
    const Line time = line_of("%s%lld", kTimeKey.data(),
                              std::max(std::llround(pick.measured_milliseconds * kNanosecondsPerMillisecond), 1LL));
    const auto& [gpu, driver, library, question] = identity.lines;
    Lines lines{kFirstLine, gpu.data(), driver.data(), library.data(), question.data(), form.data(), time.data()};
    const Line check = check_of(lines);
    lines[kCheck] = check.data();
    char* end = text.data();
    for (const std::string_view line : lines) {
        end = std::ranges::copy(line, end).out;
        *end++ = '\n';
    }
    std::fill(end, text.data() + text.size(), '\0');  // a host may store the whole buffer
}

vnr_result load(const Identity& identity, std::string_view text, Candidates& candidates, Loaded& loaded) {
    if (text.size() > kMostBytes) {
        return damaged("it is far longer than VNR_AUTO_SAVED_BYTES");
    }
    if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF"; text.starts_with(kByteOrderMark)) {
        text.remove_prefix(kByteOrderMark.size());
    }
    Lines lines;
    std::ranges::generate(lines, [&] { return take_line(text); });
    if (lines[kVersion].empty()) {
        loaded = {.reason = "There was no saved result, so the rules for this class of GPU chose it."};
        return VNR_OK;
    }
    if (!lines[kVersion].starts_with(kMagic)) {
        return damaged("it does not begin with \"vernier-auto\"");
    }
    if (lines[kVersion] != kFirstLine) {
        loaded = {.reason = kDropped[kLibrary - kGpu]};
        return VNR_OK;
    }
    if (lines[kCheck].empty()) {
        return damaged("it is cut short");
    }
    if (lines[kCheck] != check_of(lines).data() || !take_line(text).empty()) {
        return damaged("it does not match its checksum");
    }
    for (size_t index = 0; index < identity.lines.size(); ++index) {
        if (lines[kGpu + index] != identity.lines[index].data()) {
            loaded = {.reason = kDropped[index]};
            return VNR_OK;
        }
    }
    return read_pick(lines, candidates, loaded);
}

}  // namespace vernier::choosing
