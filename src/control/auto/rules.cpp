#include "control/auto/rules.hpp"

#include <algorithm>
#include <charconv>

#include "core/geometry.hpp"

namespace vernier::choosing {
namespace {

constexpr int kFormatVersion = 1;

// Microseconds at speed 1, for each million display pixels; `render` is for each million render pixels.
struct Cost {
    std::string_view table;
    std::string_view upscaler;
    bool single_pass = false;
    double display = 0, render = 0, hdr = 0, sharpen = 0;
    double int8 = 0, fp16 = 0, fp32 = 0;  // what a network's forms without matrices add
};

struct GpuClass {
    std::string_view name;
    std::string_view table;
    std::string_view stage;
    double other_stage = 1;  // times as slow
    std::string_view fetch;
};

struct GpuRule {
    std::string_view word;
    uint32_t from = 0, to = 0;  // the model number; both 0 for any, or none
    std::string_view gpu_class;
    double speed = 0;
    uint32_t cores = 0;  // if not 0, `speed` is one core's, and this is their number where the name has none
    bool fp16 = false;
};

#include "auto_rules.inc"

constexpr const GpuClass* class_of(const GpuRule& rule) {
    return std::ranges::find(kClasses, rule.gpu_class, &GpuClass::name);
}

constexpr const Cost* cost_of(std::string_view table, std::string_view upscaler, bool single_pass) {
    return std::ranges::find_if(kCosts, [&](const Cost& cost) {
        return cost.table == table && cost.upscaler == upscaler && cost.single_pass == single_pass;
    });
}

constexpr bool is_complete(const GpuClass& gpu_class) {
    return (gpu_class.stage == "fragment" || gpu_class.stage == "compute") &&
           (gpu_class.fetch == "gather" || gpu_class.fetch == "plain") &&
           std::ranges::all_of(kLadder, [&](const Rung& rung) {
               const bool may_be_single = rung.passes == "one" || rung.single_pass_up_to > 0;
               return cost_of(gpu_class.table, rung.upscaler, false) != std::end(kCosts) &&
                      cost_of(gpu_class.table, rung.upscaler, may_be_single) != std::end(kCosts);
           });
}

static_assert(std::size(kLadder) <= kMaxRungs);
static_assert(std::ranges::all_of(kClasses, is_complete), "a class has a misspelt form, or its table lacks a rung");
static_assert(std::ranges::all_of(kGpus,
                                  [](const GpuRule& rule) {
                                      return class_of(rule) != std::end(kClasses) && rule.speed > 0;
                                  }),
              "a GPU lacks its class or speed");
static_assert(kGpus[std::size(kGpus) - 1].word.empty(), "the last rule must take any name");

// The C library's would follow the host's locale.
char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) { return is_digit(letter) || (lower(letter) >= 'a' && lower(letter) <= 'z'); }

// The number that starts within `reach` characters, or 0.
uint32_t number_in(std::string_view text, size_t reach) {
    uint32_t number = 0;
    if (const size_t start = text.find_first_of("0123456789"); start <= reach) {
        std::from_chars(text.data() + start, text.data() + text.size(), number);
    }
    return number;
}

// Whether `word` starts a word of the name somewhere, with a rest that `suits`.
template <typename Suits>
bool has_word(std::string_view name, std::string_view word, const Suits& suits) {
    for (size_t start = 0; start + word.size() <= name.size(); ++start) {
        if ((start == 0 || !is_in_word(name[start - 1])) &&
            std::ranges::equal(std::string_view(name.data() + start, word.size()), word, {}, lower) &&
            suits(name.substr(start + word.size()))) {
            return true;
        }
    }
    return false;
}

bool matches(std::string_view name, const GpuRule& rule) {
    constexpr size_t kReach = std::string_view(" (TM) X").size();
    return has_word(name, rule.word, [&](std::string_view rest) {
        const uint32_t model = number_in(rest, kReach);
        return rule.to == 0 || (model >= rule.from && model <= rule.to);
    });
}

// As in "Mali-G52 MC2" and "Mali-G72 MP3".
uint32_t cores_of(std::string_view name, const GpuRule& rule) {
    uint32_t cores = 0;
    const auto is_count = [&](std::string_view rest) {
        cores = number_in(rest, 0);
        return cores != 0;
    };
    if (rule.cores == 0) {
        return 1;
    }
    return has_word(name, "mc", is_count) || has_word(name, "mp", is_count) ? cores : rule.cores;
}

double megapixels(vnr_size size) { return 1e-6 * size.width * size.height; }

}  // namespace

std::span<const Rung> ladder() { return kLadder; }

std::string_view rules_digest() { return kDigest; }

Gpu::Gpu(std::string_view name) {
    const GpuRule& rule = *std::ranges::find_if(kGpus, [&](const GpuRule& each) { return matches(name, each); });
    const GpuClass& found = *class_of(rule);
    gpu_class = found.name.data();
    favourite = {.stage = found.stage == "compute" ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT,
                 .precision = rule.fp16 ? VNR_PRECISION_FP16 : VNR_PRECISION_FP32,
                 .fetch = found.fetch == "plain" ? VNR_FETCH_PLAIN : VNR_FETCH_GATHER};
    table_ = found.table;
    speed_ = rule.speed * cores_of(name, rule);
    other_stage_ = found.other_stage;
}

float Gpu::milliseconds(const vnr_context_desc& desc, bool single_pass, vnr_inference inference) const {
    const Cost& cost = *cost_of(table_, desc.upscaler->id, single_pass);
    const double per_display_pixel =
        cost.display + (desc.conventions.color == VNR_COLOR_HDR ? cost.hdr : 0) +
        (desc.options.sharpen ? cost.sharpen : 0) + (inference == VNR_INFERENCE_INT8 ? cost.int8 : 0) +
        (inference == VNR_INFERENCE_FP16 ? cost.fp16 : 0) + (inference == VNR_INFERENCE_FP32 ? cost.fp32 : 0);
    const double microseconds =
        per_display_pixel * megapixels(desc.display_size) + cost.render * megapixels(desc.max_render_size);
    return static_cast<float>(1e-3 * microseconds * (desc.options.stage == favourite.stage ? 1 : other_stage_) /
                              speed_);
}

}  // namespace vernier::choosing
