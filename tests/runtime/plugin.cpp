// A library for temp_file_test.cpp to embed and load.
extern "C" int number() { return NUMBER; }
