/* The compiler switches that C and C++ share. It includes nothing. */
#ifndef EMBEDFS_DETAIL_CORE_CONFIG_H
#define EMBEDFS_DETAIL_CORE_CONFIG_H

/* Generated code checks this, so that a runtime never reads an image of another version. */
#define EMBEDFS_IMAGE_VERSION 1

/* Firmware: ELF, with no sign of an operating system. */
#if defined(__ELF__) && !defined(__unix__) && !defined(__linux__) && !defined(__Fuchsia__) && \
    !defined(__HAIKU__) && !defined(__QNXNTO__) && !defined(__VXWORKS__)
#define EMBEDFS_BARE_METAL
#endif

/* How code that both languages compile defines a function, converts a value and says null. */
#ifdef __cplusplus
#define EMBEDFS_INLINE inline
#define EMBEDFS_CAST(type, value) static_cast<type>(value)
#define EMBEDFS_NULL nullptr
#else
#define EMBEDFS_INLINE static inline
#define EMBEDFS_CAST(type, value) ((type)(value))
#define EMBEDFS_NULL NULL
#endif

/* For the steps of a lookup. Usually each is inlined into its caller, which drops the branches that
 * it does not need. In firmware they are kept small even under -O3, where the compiler can do that
 * and leave the other options as they are (GCC from version 12). */
#if !defined(__GNUC__) || !defined(__OPTIMIZE__) || defined(__OPTIMIZE_SIZE__)
#define EMBEDFS_STEP EMBEDFS_INLINE
#elif !defined(EMBEDFS_BARE_METAL)
#define EMBEDFS_STEP __attribute__((always_inline)) EMBEDFS_INLINE
#elif __GNUC__ >= 12
#define EMBEDFS_STEP __attribute__((optimize("Os"))) EMBEDFS_INLINE
#else
#define EMBEDFS_STEP EMBEDFS_INLINE
#endif

#endif /* EMBEDFS_DETAIL_CORE_CONFIG_H */
