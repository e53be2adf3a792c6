#pragma once

#include <gtest/gtest.h>

#include "gpu/device.hpp"

namespace vernier::tests {

// A device with no optional feature, on which any message from the validation layer fails the running test.
class GpuTest : public testing::Test {
protected:
    tools::gpu::Device device_{{.on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; }}};
};

}  // namespace vernier::tests
