// All of the library's heap memory comes from here: the host's allocator, or the C++ heap. Nothing throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "core/error.hpp"
#include "vernier/vernier.h"

namespace vernier {

inline constexpr size_t kHeapAlignment = 16;

constexpr uint64_t round_up(uint64_t bytes, uint64_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

vnr_result check_callbacks(const vnr_callbacks& callbacks);

// Null, with the error message set, if there is no memory.
void* allocate(const vnr_callbacks& callbacks, size_t bytes);
void deallocate(const vnr_callbacks& callbacks, void* memory);

template <typename Object, typename... Arguments>
Object* create_object(const vnr_callbacks& callbacks, Arguments&&... arguments) {
    static_assert(alignof(Object) <= kHeapAlignment);
    void* memory = allocate(callbacks, sizeof(Object));
    return memory == nullptr ? nullptr : new (memory) Object(std::forward<Arguments>(arguments)...);
}

// Takes the callbacks by value, since the object may be what holds them.
template <typename Object>
void destroy_object(vnr_callbacks callbacks, Object* object) {
    object->~Object();
    deallocate(callbacks, object);
}

// An array whose length is set once.
template <typename Element>
class HeapArray {
public:
    HeapArray() = default;
    HeapArray(const HeapArray&) = delete;
    HeapArray& operator=(const HeapArray&) = delete;
    ~HeapArray() {
        if (elements_ != nullptr) {
            std::destroy_n(elements_, count_);
            deallocate(callbacks_, elements_);
        }
    }

    vnr_result create(const vnr_callbacks& callbacks, size_t count) {
        static_assert(alignof(Element) <= kHeapAlignment);
        elements_ = static_cast<Element*>(allocate(callbacks, count * sizeof(Element)));
        if (elements_ == nullptr) {
            return VNR_ERROR_OUT_OF_MEMORY;
        }
        callbacks_ = callbacks;
        count_ = count;
        std::uninitialized_value_construct_n(elements_, count);
        return VNR_OK;
    }

    Element& operator[](size_t index) { return elements_[index]; }
    const Element& operator[](size_t index) const { return elements_[index]; }

private:
    vnr_callbacks callbacks_{};
    Element* elements_ = nullptr;
    size_t count_ = 0;
};

// A list that only grows, and whose elements never move.
template <typename Element>
class HeapList {
public:
    HeapList() = default;
    HeapList(const HeapList&) = delete;
    HeapList& operator=(const HeapList&) = delete;
    ~HeapList() {
        while (first_ != nullptr) {
            destroy_object(callbacks_, std::exchange(first_, first_->next));
        }
    }

    // Null, with the error message set, if there is no memory.
    Element* add(const vnr_callbacks& callbacks, Element&& element) {
        Node* node = create_object<Node>(callbacks, Node{std::move(element), first_});
        if (node == nullptr) {
            return nullptr;
        }
        callbacks_ = callbacks;
        first_ = node;
        return &node->element;
    }

    // Null if no element suits.
    template <typename Predicate>
    [[nodiscard]] Element* find(const Predicate& suits) const {
        for (Node* node = first_; node != nullptr; node = node->next) {
            if (suits(node->element)) {
                return &node->element;
            }
        }
        return nullptr;
    }

    template <typename Function>
    void for_each(const Function& visit) {
        for (Node* node = first_; node != nullptr; node = node->next) {
            visit(node->element);
        }
    }

private:
    struct Node {
        Element element;
        Node* next;
    };

    vnr_callbacks callbacks_{};
    Node* first_ = nullptr;
};

}  // namespace vernier
