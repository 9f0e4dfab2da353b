// Prints what a Vulkan program must know to build pipelines from the embedded shaders.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <string_view>

#include "spirv.embed.hpp"

namespace {

// Numbers from the SPIR-V specification.
constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;
enum : std::uint32_t { op_name = 5, op_entry_point = 15, op_execution_mode = 16, op_decorate = 71 };
enum : std::uint32_t { vertex = 0, fragment = 4, compute = 5 };
enum : std::uint32_t { local_size = 17, binding = 33 };

const char* stage_name(std::uint32_t model) {
  return model == vertex     ? "vertex"
         : model == fragment ? "fragment"
         : model == compute  ? "compute"
                             : "other";
}

const char* text_at(const std::uint32_t* words) { return reinterpret_cast<const char*>(words); }

bool describe(const std::uint32_t* words, std::size_t count) {
  if (count < header_words || words[0] != magic) return false;
  std::map<std::uint32_t, std::string_view> names;
  for (std::size_t at = header_words, length = 0; at < count; at += length) {
    length = words[at] >> 16;
    if (length == 0 || length > count - at) return false;
    const std::uint32_t op = words[at] & 0xffff;
    const std::uint32_t* operand = words + at + 1;
    if (op == op_name) {
      names[operand[0]] = text_at(operand + 1);
    } else if (op == op_entry_point) {
      std::cout << "  " << stage_name(operand[0]) << " stage, entry point " << text_at(operand + 2)
                << '\n';
    } else if (op == op_execution_mode && operand[1] == local_size) {
      std::cout << "  work group " << operand[2] << 'x' << operand[3] << 'x' << operand[4] << '\n';
    } else if (op == op_decorate && operand[1] == binding) {
      std::cout << "  binding " << operand[2] << ": " << names[operand[0]] << '\n';
    }
  }
  return true;
}

}  // namespace

int main() {
  for (const embedfs::entry& shader : embedded::spirv().glob("*.spv").value()) {
    // Files are aligned, so this is what VkShaderModuleCreateInfo::pCode takes: no copy.
    const std::string_view code = shader.read().value();
    const auto* words = reinterpret_cast<const std::uint32_t*>(code.data());
    const std::size_t count = code.size() / sizeof *words;

    std::cout << shader.name() << ": " << count << " words\n";
    if (!describe(words, count)) {
      std::cerr << shader.name() << " is not SPIR-V in this machine's byte order\n";
      return 1;
    }
  }
}
