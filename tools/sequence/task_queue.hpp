#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <future>
#include <thread>
#include <utility>

namespace vernier::tools {

// Runs tasks in parallel and hands back their results, or rethrows their errors, in the order of the pushes.
// Popping whenever it is full() keeps every core busy with a bounded number of frames in memory.
// Destruction waits for the tasks that are still running.
template <typename Result>
class TaskQueue {
public:
    template <typename Task>
    void push(Task&& task) {
        running_.push_back(std::async(std::launch::async, std::forward<Task>(task)));
    }

    Result pop() {
        std::future<Result> oldest = std::move(running_.front());
        running_.pop_front();
        return oldest.get();
    }

    void drain() {
        while (!empty()) pop();
    }

    [[nodiscard]] bool empty() const { return running_.empty(); }
    [[nodiscard]] bool full() const { return running_.size() >= capacity_; }

private:
    static constexpr unsigned kMostTasks = 16;  // Each holds a frame: about 100 MB at 4K.

    size_t capacity_ = std::clamp(std::thread::hardware_concurrency(), 2U, kMostTasks);
    std::deque<std::future<Result>> running_;
};

// Computes `produce(0)` to `produce(count - 1)` ahead of time on other threads, and calls `consume(index, result)`
// for each in order on this one.
template <typename Produce, typename Consume>
void produce_ahead(size_t count, const Produce& produce, const Consume& consume) {
    TaskQueue<decltype(produce(count))> queue;
    size_t started = 0;
    const auto fill = [&] {
        for (; started < count && !queue.full(); ++started)
            queue.push([&produce, started] { return produce(started); });
    };
    fill();
    for (size_t index = 0; index < count; ++index) {
        auto result = queue.pop();
        fill();
        consume(index, std::move(result));
    }
}

}  // namespace vernier::tools
