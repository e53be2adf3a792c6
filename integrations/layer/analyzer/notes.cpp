#include "layer/analyzer/notes.hpp"

#include <algorithm>

namespace vernier::layer {
namespace {

constexpr uint32_t kSeparateDraws = 4;      // a pass's first, each with its own constants: all of a small pass
constexpr size_t kStepsWithConstants = 12;  // of a pass

ImageUse note_use(NotedPass& noted, const ImageView& view) {
    if (std::ranges::find(noted.images, view.image) == noted.images.end()) noted.images.push_back(view.image);
    return {view.image->id, view.level, view.layer};
}

void add_target(NotedPass& noted, const ImageView& view, VkImageLayout layout, const char* role,
                const char* load = "load") {
    noted.pictures.push_back({noted.pass.targets.size(), view, layout});
    noted.pass.targets.push_back({note_use(noted, view), role, load});
}

const char* role_name(Target::Role role) {
    if (role == Target::Role::kDepth) return "depth";
    return role == Target::Role::kColor ? "color" : "resolve";
}

const char* load_name(VkAttachmentLoadOp load) {
    if (load == VK_ATTACHMENT_LOAD_OP_CLEAR) return "clear";
    return load == VK_ATTACHMENT_LOAD_OP_LOAD ? "load" : "discard";
}

void add_constants(NotedPass& noted, const Resource& resource) {
    const bool is_uniform = resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                            resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    std::vector<ConstantBlock>& blocks = noted.pass.steps.back().constants;
    noted.constants.push_back({noted.pass.steps.size() - 1, blocks.size(), resource.buffer});
    blocks.push_back(
        {is_uniform ? "uniform" : "storage", resource.slot, resource.buffer->id, resource.offset, resource.size});
}

Step& add_step(NotedPass& noted, const CommandBuffer& commands, VkPipelineBindPoint point) {
    const Pipeline& pipeline = *commands.pipeline(point);
    Step& step =
        noted.pass.steps.emplace_back(Step{pipeline.vertex_hash, pipeline.fragment_hash, pipeline.compute_hash});
    const bool with_constants = noted.pass.steps.size() <= kStepsWithConstants;
    for (const Resource& resource : commands.resources(point)) {
        if (resource.view) {
            const bool storage = resource.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            step.images.push_back({note_use(noted, *resource.view), resource.slot, storage,
                                   std::ranges::count(pipeline.uv_slots, resource.slot) != 0});
            if (storage && point == VK_PIPELINE_BIND_POINT_COMPUTE && resource.element == 0)
                add_target(noted, *resource.view, resource.layout, "storage");
        } else if (with_constants && resource.element == 0) {
            add_constants(noted, resource);
        }
    }
    const auto pushed = commands.push_constants();
    if (with_constants && pipeline.has_push_constants)
        step.constants.push_back({.size = pushed.size(), .bytes = {pushed.begin(), pushed.end()}});
    return step;
}

}  // namespace

bool can_blit(const CommandBuffer& commands) {
    return (commands.device->families[commands.queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
}

void NotedPass::take_layouts_from(const CommandBuffer& commands) {
    for (Picture& picture : pictures) {
        if (picture.layout != VK_IMAGE_LAYOUT_UNDEFINED) picture.layout = commands.layout_of(picture.view);
    }
}

void NotedPass::photograph(const std::shared_ptr<Darkroom>& room, const Device& device, VkCommandBuffer commands,
                           bool can_blit) {
    darkroom = room;
    for (Picture& picture : pictures) {
        if (can_blit) picture.negative = room->take(commands, picture.view, picture.layout);
    }
    full_barrier(device, commands);
    for (Constants& wanted : constants) {
        const ConstantBlock& block = pass.steps[wanted.step].constants[wanted.block];
        const auto size = static_cast<size_t>(std::min<VkDeviceSize>(block.size, ConstantBlock::kMaxBytes));
        wanted.copy = room->take(commands, *wanted.buffer, block.offset, size);
    }
    full_barrier(device, commands);
}

CapturedPass NotedPass::develop(bool with_thumbnails) const {
    CapturedPass developed = pass;
    for (const Picture& picture : pictures) {
        if (with_thumbnails) developed.targets[picture.target].thumbnail = picture.negative.develop();
    }
    for (const Constants& read : constants)
        developed.steps[read.step].constants[read.block].bytes.assign(read.copy.begin(), read.copy.end());
    return developed;
}

NotedPass& Notes::add_pass(const CommandBuffer& commands, const char* kind) {
    NotedPass& noted = passes_.emplace_back();
    noted.pass.kind = kind;
    for (const std::string& label : commands.labels())
        noted.pass.label += (noted.pass.label.empty() ? "" : " / ") + label;
    return noted;
}

// Subpasses wait for the end of their render pass.
void Notes::finish_pass(CommandBuffer& commands) {
    if (!photographs_ || !commands.can_add_work()) return;
    if (!darkroom_) darkroom_ = std::make_shared<Darkroom>(*commands.device);
    for (; finished_ < passes_.size(); ++finished_) {
        NotedPass& noted = passes_[finished_];
        if (noted.darkroom) continue;
        if (finished_ + 1 < passes_.size()) noted.take_layouts_from(commands);
        noted.photograph(darkroom_, *commands.device, commands.handle, can_blit(commands));
    }
}

void Notes::before_pass(CommandBuffer& commands) {
    const Pass& pass = *commands.pass();
    NotedPass& noted = add_pass(commands, "render");
    noted.pass.subpass = pass.subpass;
    noted.pass.area = pass.area;
    for (const Target& target : pass.targets) {
        if (!target.view || target.role == Target::Role::kOther) continue;
        add_target(noted, *target.view, target.stored ? target.final_layout : VK_IMAGE_LAYOUT_UNDEFINED,
                   role_name(target.role), load_name(target.load));
    }
    last_pipeline_ = nullptr;
    draws_ = 0;
}

void Notes::after_pass(CommandBuffer& commands) { finish_pass(commands); }

bool Notes::before_draw(CommandBuffer& commands, const Draw& draw) {
    if (commands.pass() == nullptr) return true;
    NotedPass& noted = passes_.back();
    const Pipeline* pipeline = commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    const DepthState depth = commands.depth_state();
    if (++draws_ <= kSeparateDraws || pipeline != last_pipeline_ || depth != noted.pass.steps.back().depth ||
        commands.blends() != noted.pass.steps.back().blends) {
        Step& step = add_step(noted, commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
        step.depth = depth;
        step.blends = commands.blends();
        step.viewport = commands.viewport();
        last_pipeline_ = pipeline;
    }
    ++noted.pass.steps.back().draws;
    noted.pass.steps.back().vertices += uint64_t{draw.vertices} * draw.instances;
    return true;
}

bool Notes::before_dispatch(CommandBuffer& commands, const Dispatch& dispatch) {
    add_step(add_pass(commands, "dispatch"), commands, VK_PIPELINE_BIND_POINT_COMPUTE).groups = {dispatch.x, dispatch.y,
                                                                                                 dispatch.z};
    return true;
}

void Notes::after_dispatch(CommandBuffer& commands) { finish_pass(commands); }

void Notes::after_transfer(CommandBuffer& commands, const Transfer& transfer) {
    NotedPass& noted = add_pass(commands, transfer.kind);
    noted.pass.area = transfer.destination_area;
    noted.pass.source = note_use(noted, transfer.source);
    add_target(noted, transfer.destination, transfer.destination_layout, "destination");
    finish_pass(commands);
}

void Notes::before_secondary(CommandBuffer& commands, const std::shared_ptr<Listener>& secondary) {
    if (!secondary) {
        ++unseen_secondaries_;
        return;
    }
    const std::vector<NotedPass>& theirs = static_cast<const Notes&>(*secondary).passes_;
    if (commands.pass() == nullptr) {
        passes_.insert(passes_.end(), theirs.begin(), theirs.end());
        return;
    }
    NotedPass& ours = passes_.back();
    for (const NotedPass& part : theirs) {
        for (NotedPass::Constants constants : part.constants) {
            constants.step += ours.pass.steps.size();
            ours.constants.push_back(std::move(constants));
        }
        ours.pass.steps.insert(ours.pass.steps.end(), part.pass.steps.begin(), part.pass.steps.end());
        ours.images.insert(ours.images.end(), part.images.begin(), part.images.end());
    }
    last_pipeline_ = nullptr;
}

}  // namespace vernier::layer
