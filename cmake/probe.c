/* The probe of a target with no C++; see probe.cpp. ISO C forbids an empty source. */
typedef int embedfs_probe;
