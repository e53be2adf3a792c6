#include "core/inference.hpp"

#include "core/error.hpp"

namespace vernier {
namespace {

// Returns null, or why there is none.
const char* choose_shape(const Network& network, const MatrixShapes* offered, MatrixShape& chosen) {
    if (offered == nullptr) {
        return "that needs a Vulkan device with VK_KHR_cooperative_matrix, and cooperative_matrix in its descriptor";
    }
    if (network.rate == nullptr) {
        return "this library was built with a glslang that lacks GL_KHR_cooperative_matrix";
    }
    uint32_t best = 0;
    for (const MatrixShape& shape : std::span(offered->shapes).first(offered->count)) {
        if (const uint32_t rating = network.rate(shape); rating > best) {
            best = rating;
            chosen = shape;
        }
    }
    return best > 0 ? nullptr : "the device has no shape of fp16 matrices that its shaders can use";
}

}  // namespace

vnr_result choose_inference(vnr_inference wanted, const Technique& technique, const Platform& platform,
                            Inference& inference) {
    VNR_TRY(check_enum(wanted, VNR_INFERENCE_FP32, "inference"));
    inference = {};
    if (technique.network == nullptr) {
        return VNR_OK;
    }
    if (wanted <= VNR_INFERENCE_MATRICES) {
        const char* obstacle = choose_shape(*technique.network, platform.matrices, inference.shape);
        if (obstacle == nullptr) {
            inference.form = VNR_INFERENCE_MATRICES;
            return VNR_OK;
        }
        if (wanted == VNR_INFERENCE_MATRICES) {
            return fail(VNR_ERROR_UNSUPPORTED, "inference asks %s for matrices, but %s.", technique.info.id, obstacle);
        }
    }
    if (wanted == VNR_INFERENCE_INT8 && platform.dot_products == DotProducts::kNone) {
        return fail(VNR_ERROR_UNSUPPORTED,
                    "inference asks %s for int8, but that needs a Vulkan device with shaderIntegerDotProduct, and "
                    "integer_dot_product in its descriptor.",
                    technique.info.id);
    }
    if (wanted == VNR_INFERENCE_INT8 ||
        (wanted == VNR_INFERENCE_AUTO && platform.dot_products == DotProducts::kAccelerated)) {
        inference.form = VNR_INFERENCE_INT8;
        return VNR_OK;
    }
    if (wanted == VNR_INFERENCE_FP16 && !platform.float16) {
        return fail(VNR_ERROR_UNSUPPORTED, "inference asks %s for fp16, but that needs shaderFloat16 to be enabled.",
                    technique.info.id);
    }
    inference.form = platform.float16 && wanted != VNR_INFERENCE_FP32 ? VNR_INFERENCE_FP16 : VNR_INFERENCE_FP32;
    return VNR_OK;
}

}  // namespace vernier
