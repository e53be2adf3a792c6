/* What the other headers need from the compiler. */
#ifndef VERNIER_EXPORT_H
#define VERNIER_EXPORT_H

/* The build defines VNR_BUILDING_SHARED while it compiles a shared library. Its users need nothing. With MinGW
 * the linker alone chooses what is exported, since it cannot take a dllexport back. */
#if defined(VNR_BUILDING_SHARED) && defined(_MSC_VER)
#define VNR_API __declspec(dllexport)
#elif defined(VNR_BUILDING_SHARED) && !defined(_WIN32)
#define VNR_API __attribute__((visibility("default")))
#else
#define VNR_API
#endif

/* Lets C++ hold any value that C can put in an enum, so that a wrong one can be reported. */
#ifdef __cplusplus
#define VNR_ENUM : int
#else
#define VNR_ENUM
#endif

#endif
