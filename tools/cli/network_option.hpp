// `--weights` and `--inference`.
#pragma once

#include <memory>

#include "cli/command.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

// What --weights implies where no upscaler is named.
inline constexpr const char* kNetworkUpscaler = "neural";

const char* name_of(vnr_inference inference);

class NetworkOption {
public:
    void declare(Arguments& arguments);

    [[nodiscard]] bool has_weights() const { return !file_.empty(); }
    // Throws, naming the file, if the library would refuse it. The bytes last as long as any copy of this object.
    [[nodiscard]] std::string_view weights() const;
    void drop_weights() { file_.clear(); }
    [[nodiscard]] vnr_inference inference() const;

    // Weights go only to an upscaler that takes them.
    void apply_to(vnr_context_desc& desc) const;

private:
    std::filesystem::path file_;
    std::string inference_ = name_of(VNR_INFERENCE_AUTO);
    std::shared_ptr<std::string> bytes_ = std::make_shared<std::string>();  // Read on first use.
};

// Throws, naming the file, if the library would refuse it.
std::string read_weights(const std::filesystem::path& file);

}  // namespace vernier::tools
