// Objects that a command buffer borrows until it is reset, and that the next one then takes.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace vernier::layer {

// Any threads may call it. It must outlive what it lends.
template <typename Object>
class Spares {
public:
    // The arguments are for a new one, if none is spare.
    template <typename... Arguments>
    std::shared_ptr<Object> take(const Arguments&... arguments) {
        std::unique_ptr<Object> object;
        if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
            object = std::move(spare_.back());
            spare_.pop_back();
        }
        if (!object) object = std::make_unique<Object>(arguments...);
        return {object.release(), [this](Object* returned) {
                    const std::scoped_lock lock(mutex_);
                    spare_.emplace_back(returned);
                }};
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Object>> spare_;
};

// What a command buffer's added commands use.
using Loans = std::vector<std::shared_ptr<const void>>;

}  // namespace vernier::layer
