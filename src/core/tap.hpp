// How the dump library gets at a context's frames, with no change to the host's recording code.
#pragma once

#include "vernier/vernier.h"

namespace vernier {

class Tap {
public:
    // In place of the context's own record(), which it calls. `backend_frame` is a vnr_vk_frame or a vnr_gl_frame.
    virtual vnr_result record(const vnr_frame& frame, const void* backend_frame) noexcept = 0;
    virtual void resized() noexcept = 0;
    // The context is about to be destroyed. The tap destroys itself.
    virtual void release() noexcept = 0;

protected:
    ~Tap() = default;
};

}  // namespace vernier
