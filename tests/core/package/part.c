/* Calls the optional library that a macro names. If that holds a core, it must be the one in use. */
#include <vernier/constants.h>
#include <vernier/vernier.h>

#if defined(PART_dump)
#include <vernier/dump.h>
int main(void) { return vnr_dump_start(NULL, NULL) != VNR_ERROR_NULL || *vnr_error_message() == '\0'; }
#elif defined(PART_vendor)
#include <vernier/vendor.h>
int main(void) { return vnr_vendor_load(NULL, NULL) != VNR_ERROR_NULL || *vnr_error_message() == '\0'; }
#elif defined(PART_present)
#include <vernier/present.h>
int main(void) { return vnr_presenter_create(NULL, NULL) != VNR_ERROR_NULL; }
#else
int main(void) {
    const float block[16] = {0};
    float matrix[16];
    return !vnr_read_matrix(block, sizeof block, 0, VNR_MATRIX_4X4_COLUMNS, matrix);
}
#endif
