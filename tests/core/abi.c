/* A struct grows by naming its reserved words. If a size here changes, programs built with older headers break. */
#include "vernier/auto.h"
#include "vernier/custom.h"
#include "vernier/dynamic_resolution.h"
#include "vernier/gles.h"
#include "vernier/vulkan.h"

#define SIZE_IS(type, bytes) _Static_assert(sizeof(void*) != 8 || sizeof(type) == (bytes), #type " changed its size")

SIZE_IS(vnr_callbacks, 32);
SIZE_IS(vnr_conventions, 48);
SIZE_IS(vnr_options, 68);
SIZE_IS(vnr_context_desc, 208);
SIZE_IS(vnr_frame, 384);
SIZE_IS(vnr_form, 24);
SIZE_IS(vnr_timings, 288);
SIZE_IS(vnr_memory, 48);
SIZE_IS(vnr_controller_desc, 104);
SIZE_IS(vnr_controller_status, 64);
SIZE_IS(vnr_auto_desc, 56);
SIZE_IS(vnr_auto_candidate, 112);
SIZE_IS(vnr_auto_pick, 152);
SIZE_IS(vnr_list_desc, 88);
SIZE_IS(vnr_list_image, 48);
SIZE_IS(vnr_list_input, 24);
SIZE_IS(vnr_list_target, 32);
SIZE_IS(vnr_list_pipeline, 608);
SIZE_IS(vnr_list_resources, 64);
SIZE_IS(vnr_list_frame, 244);
SIZE_IS(vnr_pass, 140);
SIZE_IS(vnr_pass_list, 2320);
SIZE_IS(vnr_steady_frame, 40);
SIZE_IS(vnr_vk_device_desc, 128);
SIZE_IS(vnr_vk_context_desc, 136);
SIZE_IS(vnr_vk_requirements, 208);
SIZE_IS(vnr_vk_image, 72);
SIZE_IS(vnr_vk_frame, 800);
SIZE_IS(vnr_gl_device_desc, 104);
SIZE_IS(vnr_gl_context_desc, 96);
SIZE_IS(vnr_gl_image, 24);
SIZE_IS(vnr_gl_frame, 312);
SIZE_IS(vnr_custom_image, 48);
SIZE_IS(vnr_binding, 24);
SIZE_IS(vnr_custom_pass, 96);
SIZE_IS(vnr_custom_upscaler, 120);
