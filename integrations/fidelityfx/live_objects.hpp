// For functions that the game calls with a Vulkan handle and no context.
#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

namespace vernier::ffx {

template <typename Object>
class LiveObjects {
public:
    void add(Object* object) {
        const std::lock_guard lock(mutex_);
        objects_.push_back(object);
    }
    void remove(Object* object) {
        const std::lock_guard lock(mutex_);
        std::erase(objects_, object);
    }
    // Null if none suits.
    template <typename Predicate>
    Object* find(const Predicate& suits) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(objects_, [&](const Object* object) { return suits(*object); });
        return found == objects_.end() ? nullptr : *found;
    }

private:
    std::mutex mutex_;
    std::vector<Object*> objects_;
};

}  // namespace vernier::ffx
