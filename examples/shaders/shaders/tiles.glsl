// The side, in pixels, of the square that one work group covers.
#define TILE 16
