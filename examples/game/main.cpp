// Draws an image and some text through a shader, and loads them again when they change.
// Usage: game [FRAMES]. With no display, set SDL_VIDEODRIVER=offscreen.
#include <GLES2/gl2.h>
#include <SDL.h>
#include <SDL_ttf.h>

#include <array>
#include <exception>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "game.embed.hpp"

namespace {

constexpr int side = 256;
constexpr std::string_view vertex_shader = R"(
  attribute vec2 corner;
  varying vec2 place;
  void main() {
    place = vec2(1.0 + corner.x, 1.0 - corner.y) / 2.0;
    gl_Position = vec4(corner, 0.0, 1.0);
  })";

template <class T>
using owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
owned<T> own(T* made, void (*destroy)(T*)) {
  if (made == nullptr) throw std::runtime_error(SDL_GetError());
  return {made, destroy};
}

// SDL reads the bytes in place. A font goes on reading them, which is safe: views never dangle.
SDL_RWops* stream(embedfs::fs files, std::string_view path) {
  const std::string_view bytes = files.read_file(path).value();
  return SDL_RWFromConstMem(bytes.data(), static_cast<int>(bytes.size()));
}

void attach(GLuint program, GLenum stage, std::string_view source) {
  const GLuint shader = glCreateShader(stage);
  const char* const text = source.data();
  const auto size = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &size);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

void use_shader(std::string_view fragment_shader) {
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, vertex_shader);
  attach(program, GL_FRAGMENT_SHADER, fragment_shader);
  glBindAttribLocation(program, 0, "corner");
  glLinkProgram(program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_TRUE) glUseProgram(program);
  glDeleteProgram(program);  // it lasts while it is in use
  if (is_linked != GL_TRUE) throw std::runtime_error("the shader does not compile");
}

// The one loader, for the files that ship and for those being edited. Gives the lines of text.
int load(embedfs::fs files) {
  const auto floor = own(SDL_LoadBMP_RW(stream(files, "assets/floor.bmp"), 1), SDL_FreeSurface);
  const auto font = own(TTF_OpenFontRW(stream(files, "font.ttf"), 1, 24), TTF_CloseFont);
  const auto scene = own(SDL_CreateRGBSurfaceWithFormat(0, side, side, 32, SDL_PIXELFORMAT_RGBA32),
                         SDL_FreeSurface);
  SDL_BlitScaled(floor.get(), nullptr, scene.get(), nullptr);
  int lines = 0;
  for (const embedfs::entry& file : files.glob("assets/*.txt").value()) {
    const char* const text = file.read().value().data();  // a NUL follows each file
    const auto line =
        own(TTF_RenderUTF8_Blended(font.get(), text, {255, 255, 255, 255}), SDL_FreeSurface);
    SDL_Rect place{16, 16 + 32 * lines++, 0, 0};
    SDL_BlitSurface(line.get(), nullptr, scene.get(), &place);
  }
  use_shader(files.read_file("assets/effect.frag").value());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, scene->pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  return lines;
}

void draw() {
  static constexpr std::array<GLfloat, 8> corners{-1, -1, 1, -1, -1, 1, 1, 1};
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

// A file that is half edited must not end the game, so a failure leaves the last scene up.
void reload(embedfs::fs files) try {
  const int lines = load(files);
  draw();
  std::array<GLubyte, 4> pixel{};
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  std::cout << "loaded: lines of text " << lines << ", corner colour " << +pixel[0] << ' '
            << +pixel[1] << ' ' << +pixel[2] << std::endl;
} catch (const std::exception& failure) {
  std::cout << "not loaded: " << failure.what() << std::endl;
}

}  // namespace

int main(int argc, char** argv) try {
  const long frames = argc > 1 ? std::stol(argv[1]) : -1;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || TTF_Init() != 0) throw std::runtime_error(SDL_GetError());
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
  SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
  const auto window =
      own(SDL_CreateWindow("embedfs", 0, 0, side, side, SDL_WINDOW_OPENGL), SDL_DestroyWindow);
  const auto context = own(SDL_GL_CreateContext(window.get()), SDL_GL_DeleteContext);

  embedfs::fs shown;
  for (long frame = 0; frame != frames && !SDL_QuitRequested(); ++frame) {
    if (const embedfs::fs newest = embedded::game(); newest != shown) {
      reload(newest);
      shown = newest;
    }
    draw();
    SDL_GL_SwapWindow(window.get());
    SDL_Delay(16);
  }
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "game: " << failure.what() << '\n';
  return 1;
}
