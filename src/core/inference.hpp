// Chooses how a context computes its network.
#pragma once

#include "core/variants.hpp"

namespace vernier {

vnr_result choose_inference(vnr_inference wanted, const Technique& technique, const Platform& platform,
                            Inference& inference);

}  // namespace vernier
