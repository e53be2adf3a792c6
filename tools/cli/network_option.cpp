#include "cli/network_option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "vernier/pass_list.h"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

// By vnr_inference.
constexpr std::array kInferenceNames = {"auto", "matrices", "int8", "fp16", "fp32"};

constexpr uintmax_t kMostWeightsMib = 16;

std::string read_weights_unchecked(const std::filesystem::path& file) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file, error);
    if (error) throw std::runtime_error(error.message());
    if (size > kMostWeightsMib << 20U) {
        throw std::runtime_error(fmt::format("it is over {} MiB, so it is no weights file", kMostWeightsMib));
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw std::runtime_error(std::generic_category().message(errno));
    }
    return bytes;
}

}  // namespace

const char* name_of(vnr_inference inference) { return kInferenceNames.at(inference); }

// A pass list's context needs no device, so a bad file is refused before any work.
std::string read_weights(const std::filesystem::path& file) {
    try {
        std::string bytes = read_weights_unchecked(file);
        const vnr_context_desc desc = {.upscaler = vnr_upscaler_find(kNetworkUpscaler),
                                       .display_size = {1, 1},
                                       .weights = bytes.data(),
                                       .weights_size = bytes.size()};
        const vnr_list_desc list_desc = {.version = VNR_PASS_LIST_VERSION};
        UniqueContext context;
        check(vnr_list_context_create(&desc, &list_desc, out(context)));
        return bytes;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
    }
}

void NetworkOption::declare(Arguments& arguments) {
    arguments.path("--weights", file_, "A .vnrw file for neural, which is then the default upscaler");
    arguments.choice("--inference", inference_, {kInferenceNames.begin(), kInferenceNames.end()},
                     "How neural is computed");
}

std::string_view NetworkOption::weights() const {
    if (!has_weights()) return {};
    if (bytes_->empty()) *bytes_ = read_weights(file_);
    return *bytes_;
}

vnr_inference NetworkOption::inference() const {
    return static_cast<vnr_inference>(std::ranges::find(kInferenceNames, inference_) - kInferenceNames.begin());
}

void NetworkOption::apply_to(vnr_context_desc& desc) const {
    if (inference() != VNR_INFERENCE_AUTO) desc.inference = inference();
    if (has_weights() && desc.upscaler->takes_weights) {
        desc.weights = weights().data();
        desc.weights_size = weights().size();
    }
}

}  // namespace vernier::tools
