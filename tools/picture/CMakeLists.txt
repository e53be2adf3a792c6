find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_library(LCMS_LIBRARY lcms2 REQUIRED)

add_library(vernier_picture STATIC
  alpha.cpp enlarge.cpp exr_codec.cpp jpeg_codec.cpp orientation.cpp picture_file.cpp png_codec.cpp profiles.cpp)
target_link_libraries(vernier_picture
  PUBLIC vernier_sequence
  PRIVATE fmt::fmt JPEG::JPEG OpenEXR::OpenEXR PNG::PNG ${EXIF_LIBRARY} ${LCMS_LIBRARY})
