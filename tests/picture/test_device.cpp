#include "picture/test_device.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "support/long_runs.hpp"

namespace vernier::tests {

using tools::Backend;

tools::DeviceOptions test_device_options() {
    const std::map<std::string, tools::DeviceOptions> devices = {
        {"vulkan", {}},
        {"es32", {.backend = Backend::kGles}},
        {"es30", {.backend = Backend::kGles, .es30 = true}},
        {"es30-no-float", {.backend = Backend::kGles, .es30 = true, .no_float_targets = true}},
        {"gl", {.backend = Backend::kGl}}};
    const char* name = std::getenv("VERNIER_TEST_ON");
    const auto found = devices.find(name != nullptr ? name : "vulkan");
    if (found == devices.end()) {
        throw std::runtime_error("VERNIER_TEST_ON must be vulkan, es32, es30, es30-no-float or gl");
    }
    tools::DeviceOptions options = found->second;
    if (options.es30) {
        // Mesa then refuses whatever 3.0 lacks. It reads these once, when the first context is made.
        setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", /*replace=*/0);
        setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_ES3_1_compatibility -GL_ARB_ES3_2_compatibility", /*replace=*/0);
    }
    if (from_environment("VERNIER_TEST_VALIDATION", 1) != 0) {
        options.on_message = [](std::string_view message) { ADD_FAILURE() << message; };
    }
    return options;
}

vnr_inference tested_inference() {
    const std::map<std::string, vnr_inference> forms = {{"auto", VNR_INFERENCE_AUTO},
                                                        {"matrices", VNR_INFERENCE_MATRICES},
                                                        {"int8", VNR_INFERENCE_INT8},
                                                        {"fp16", VNR_INFERENCE_FP16},
                                                        {"fp32", VNR_INFERENCE_FP32}};
    const char* name = std::getenv("VERNIER_TEST_INFERENCE");
    const auto found = forms.find(name != nullptr ? name : "auto");
    if (found == forms.end()) {
        throw std::runtime_error("VERNIER_TEST_INFERENCE must be auto, matrices, int8, fp16 or fp32");
    }
    return found->second;
}

std::unique_ptr<tools::Device> open_float16_device() {
    tools::DeviceOptions options = test_device_options();
    options.prefer_float16 = true;
    std::unique_ptr<tools::Device> device = on_vulkan() ? tools::open_device(options) : nullptr;
    return device && device->properties().float16 ? std::move(device) : nullptr;
}

}  // namespace vernier::tests
