// The sum of absolute differences, a video encoder's inner loop. The compiler vectorises it for
// whichever instruction set it is given. It may call nothing and write to no static data.
#include <stddef.h>
#include <stdint.h>

uint32_t kernel(const uint8_t* a, const uint8_t* b, size_t count) {
  uint32_t sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const int difference = a[i] - b[i];
    sum += (uint32_t)(difference < 0 ? -difference : difference);
  }
  return sum;
}
