#version 450
#extension GL_GOOGLE_include_directive : require
#include "tiles.glsl"

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(set = 0, binding = 0, rgba8) uniform image2D picture;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec4 color = imageLoad(picture, pixel);
  float luma = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722));
  imageStore(picture, pixel, vec4(vec3(luma), color.a));
}
