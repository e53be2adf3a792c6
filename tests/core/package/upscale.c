/* Upscales one frame of two ramps on Vulkan, with nothing of Vernier's but its library, and checks the result. */
#include <stdio.h>
#include <stdlib.h>
#include <vernier/vulkan.h>

enum {
    kRatio = 2,
    kRenderSide = 32,
    kDisplaySide = kRenderSide * kRatio,
    kRampStep = 256 / kRenderSide,
    kMargin = 3 * kRatio, /* where the filter reaches past the ramps' ends */
    kTolerance = 1,       /* copying the nearest texel would be off by 2 */
};
static const VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;

typedef struct Texel {
    uint8_t red, green, blue, alpha;
} Texel;

/* VK_SUCCESS and VNR_OK are both 0. */
#define CHECK(call) check((int)(call), #call)
static void check(int result, const char* call) {
    if (result == 0) return;
    fprintf(stderr, "%s gave %d. %s\n", call, result, vnr_error_message());
    exit(EXIT_FAILURE);
}

/* The first device, with its first queue. */
static vnr_vk_device_desc open_gpu(void) {
    vnr_vk_device_desc gpu = {.get_instance_proc_addr = vkGetInstanceProcAddr};
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &gpu.instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical_device) < 0 || count == 0);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(gpu.physical_device, &device, NULL, &gpu.device));
    return gpu;
}

static VkDeviceMemory allocate(const vnr_vk_device_desc* gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & flags) != flags) ++type;
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

static const VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static vnr_vk_image make_image(const vnr_vk_device_desc* gpu, uint32_t side, VkImageUsageFlags usage) {
    vnr_vk_image made = {.format = kFormat, .size = {side, side}};
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = kFormat,
                                     .extent = {side, side, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = usage};
    CHECK(vkCreateImage(gpu->device, &image, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, made.image, &needs);
    CHECK(vkBindImageMemory(gpu->device, made.image, allocate(gpu, needs, 0), 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = kFormat,
                                        .subresourceRange = kWholeImage};
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &made.view));
    return made;
}

/* Holds the input, and then the output. */
static Texel* make_staging(const vnr_vk_device_desc* gpu, VkBuffer* buffer) {
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = sizeof(Texel) * kDisplaySide * kDisplaySide,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, *buffer, &needs);
    VkDeviceMemory memory =
        allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(gpu->device, *buffer, memory, 0));
    void* texels = NULL;
    CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &texels));
    return texels;
}

static VkCommandBuffer begin_commands(VkDevice device) {
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(device, &pool, NULL, &info.commandPool));
    VkCommandBuffer commands = VK_NULL_HANDLE;
    CHECK(vkAllocateCommandBuffers(device, &info, &commands));
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static void finish_commands(VkDevice device, VkCommandBuffer commands) {
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

static VkBufferImageCopy all_of(vnr_vk_image image) {
    return (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {image.size.width, image.size.height, 1}};
}

static void upscale(const vnr_vk_device_desc* gpu, vnr_context* context, VkBuffer staging) {
    vnr_vk_frame frame = {
        .command_buffer = begin_commands(gpu->device),
        .color = make_image(gpu, kRenderSide, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
        .output = make_image(gpu, kDisplaySide, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)};
    frame.color.before.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    frame.output.after.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

    const VkImageMemoryBarrier to_upload = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = frame.color.before.layout, .image = frame.color.image, .subresourceRange = kWholeImage};
    vkCmdPipelineBarrier(frame.command_buffer, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         NULL, 0, NULL, 1, &to_upload);
    const VkBufferImageCopy upload = all_of(frame.color), download = all_of(frame.output);
    vkCmdCopyBufferToImage(frame.command_buffer, staging, frame.color.image, frame.color.before.layout, 1, &upload);
    CHECK(vnr_vk_record(context, &(vnr_frame){.reset = true}, &frame));
    vkCmdCopyImageToBuffer(frame.command_buffer, frame.output.image, frame.output.after.layout, staging, 1, &download);
    finish_commands(gpu->device, frame.command_buffer);
}

/* The ramp at the centre of a column or row. */
static int ramp(int index, int ratio) { return (kRampStep * index + kRampStep / 2) / ratio; }

int main(void) {
    const vnr_vk_device_desc gpu = open_gpu();
    vnr_device* device = NULL;
    CHECK(vnr_vk_device_create(&gpu, &device));
    const vnr_context_desc desc = {.upscaler = vnr_upscaler_find("spatial"),
                                   .display_size = {kDisplaySide, kDisplaySide},
                                   .max_render_size = {kRenderSide, kRenderSide},
                                   .conventions = {.color = VNR_COLOR_TONE_MAPPED}};
    vnr_context* context = NULL;
    CHECK(vnr_vk_context_create(device, &desc, &(vnr_vk_context_desc){.output_format = kFormat}, &context));

    VkBuffer staging = VK_NULL_HANDLE;
    Texel* texels = make_staging(&gpu, &staging);
    for (int y = 0; y < kRenderSide; ++y) {
        for (int x = 0; x < kRenderSide; ++x) texels[y * kRenderSide + x] = (Texel){ramp(x, 1), ramp(y, 1), 0, 0};
    }
    upscale(&gpu, context, staging);
    vnr_context_destroy(context);
    vnr_device_destroy(device);

    for (int y = kMargin; y < kDisplaySide - kMargin; ++y) {
        for (int x = kMargin; x < kDisplaySide - kMargin; ++x) {
            const Texel got = texels[y * kDisplaySide + x];
            if (abs(got.red - ramp(x, kRatio)) > kTolerance || abs(got.green - ramp(y, kRatio)) > kTolerance) {
                fprintf(stderr, "Pixel (%d, %d) is (%d, %d), which is off the ramps.\n", x, y, got.red, got.green);
                return EXIT_FAILURE;
            }
        }
    }
    printf("Upscaled %d pixels a side to %d.\n", kRenderSide, kDisplaySide);
    return EXIT_SUCCESS;
}
