/* Dumps: writes the frames that a Vulkan or OpenGL context is given to a folder, for `vernier check` and for replay.
 * These functions are in the library vernier::dump, which unlike the core has threads, allocates and writes files.
 * docs/dumps.md is the guide.
 *
 * Each counts as a call on its context, and on OpenGL needs the GL context to be current. Paths are UTF-8. Frames are
 * recorded as always: a dump that fails never fails a frame. Resizing or destroying the context finishes its dump.
 *
 * During a dump, a frame that is refused with VNR_ERROR_JITTER, _EXPOSURE, _MATRIX or _DEPTH still records the copies
 * of its inputs, as may one that the driver fails. On Vulkan, treat its command buffer as an accepted frame's: submit
 * it, and let it finish before a resize. Other refusals record nothing. The device's VkAllocationCallbacks are also
 * called on the dump's threads. */
#ifndef VERNIER_DUMP_H
#define VERNIER_DUMP_H

#include "vernier/vernier.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VNR_DUMP_MAX_FRAMES 1000

typedef struct vnr_dump_desc {
    /* Null means "vernier-dump". If it holds anything, the dump goes to FOLDER-2, FOLDER-3 and so on. */
    const char* folder;
    uint32_t frame_count; /* 0 means 30 */
    /* For frames that wait for the GPU or the disk. 0 means enough for all of them, up to 4096. A dump that needs more
     * ends early. */
    uint32_t memory_mib;
    uint32_t reserved[8];
} vnr_dump_desc;

/* Dumps the next frames, of which the first becomes a reset. A null `desc` means a zeroed one. Takes about as long as
 * creating the context did, unless the context is watched. VNR_ERROR_NOT_READY if its last dump is still running. */
VNR_API vnr_result vnr_dump_start(vnr_context* context, const vnr_dump_desc* desc);

/* Starts a dump whenever the file `trigger` appears, and deletes the file. It is empty, or holds a number of frames.
 * The dump goes to "vernier-dump" beside it. Null means the value of the environment variable VERNIER_DUMP_TRIGGER;
 * without that, this call does nothing. */
VNR_API vnr_result vnr_dump_watch(vnr_context* context, const char* trigger);

/* Ends the dump with the frames recorded so far, and waits for its files. Returns the dump's result. On Vulkan, only
 * once the GPU has finished those frames. A host that goes on recording need never call this. */
VNR_API vnr_result vnr_dump_finish(vnr_context* context);

/* Of the context's latest dump. The strings last until the next call on the context. */
typedef struct vnr_dump_status {
    bool running;
    uint32_t frames_written; /* the folder holds a valid sequence of these, whatever happens later */
    const char* folder;      /* empty until it has been made */
    vnr_result result;       /* not VNR_OK if the dump ended early; vnr_callbacks.log hears that too */
    const char* message;     /* why it did, or empty */
    uint32_t reserved[4];
} vnr_dump_status;

VNR_API vnr_result vnr_dump_get_status(vnr_context* context, vnr_dump_status* status);

#ifdef __cplusplus
}
#endif

#endif
