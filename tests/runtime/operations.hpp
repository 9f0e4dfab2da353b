// Runs one case in the form of conformance/fs.json on any file system.
#ifndef EMBEDFS_TESTS_RUNTIME_OPERATIONS_HPP
#define EMBEDFS_TESTS_RUNTIME_OPERATIONS_HPP

#include <cstdint>
#include <embedfs/fs.hpp>
#include <nlohmann/json.hpp>
#include <string>

namespace operations {

using nlohmann::json;

template <class Contents>
json data_of(const embedfs::result<Contents>& contents) {
  return {{"data", std::string(std::string_view(contents.value()))}};
}

template <class Entry>
json brief(const Entry& entry) {
  return {{"name", entry.name()}, {"is_dir", entry.is_dir()}, {"size", entry.size()}};
}

template <class Entry>
json in_full(const Entry& entry) {
  std::string mode = entry.is_dir() ? "d" : "-";
  for (unsigned bit = 0; bit < 9; ++bit)
    mode += (entry.mode() & 0400U >> bit) != 0 ? "rwx"[bit % 3] : '-';
  json facts = brief(entry);
  facts["mode"] = mode;
  facts["mtime_zero"] = entry.mod_time() == 0;
  return facts;
}

template <class Range>
json listing(const Range& entries) {
  json all = json::array();
  for (const auto& entry : entries) all.push_back(brief(entry));
  return all;
}

template <class File>
std::string take(File& file, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(file.read(bytes.data(), count).value());
  return bytes;
}

template <class File>
json on_file(File file, const std::string& op, const json& args) {
  json parts = json::array();
  if (op == "read_at") {
    std::string bytes(args[2].get<std::size_t>(), '\0');
    const std::size_t count =
        file.read_at(bytes.data(), bytes.size(), args[1].get<std::int64_t>()).value();
    return {{"data", bytes.substr(0, count)}, {"eof", count < bytes.size()}};
  }
  if (op == "seek") {
    std::int64_t position = 0;
    for (std::size_t i = 1; i < args.size(); i += 2) {
      const auto from = args[i + 1] == "start" ? embedfs::whence::start
                        : args[i + 1] == "end" ? embedfs::whence::end
                                               : embedfs::whence::current;
      position = file.seek(args[i].get<std::int64_t>(), from).value();
    }
    return {{"pos", position}, {"rest", take(file, file.stat().size())}};
  }
  if (op == "batches") {
    for (json batch;
         !(batch = listing(file.read_dir(args[1].get<std::ptrdiff_t>()).value())).empty();) {
      parts.push_back(batch);
    }
    return {{"batches", parts}};
  }
  if (args.size() == 1) return in_full(file.stat());
  for (std::string chunk; !(chunk = take(file, args[1].get<std::size_t>())).empty();)
    parts.push_back(chunk);
  return {{"chunks", parts}};
}

template <class FileSystem>
json on_files(const FileSystem& files, const std::string& op, const json& args) {
  const auto name = args[0].get<std::string>();
  json paths = json::array();
  if (op == "read_file") return data_of(files.read_file(name));
  if (op == "read_dir") return {{"entries", listing(files.read_dir(name).value())}};
  if (op == "stat") return in_full(files.stat(name).value());
  if (op == "sub") {
    const FileSystem inner = files.sub(name).value();
    return args.size() == 1 ? json{{"ok", true}}
                            : data_of(inner.read_file(args[1].get<std::string>()));
  }
  if (op == "glob") {
    for (const auto& entry : files.glob(name).value()) paths.push_back(entry.path());
    return {{"matches", paths}};
  }
  if (op == "walk") {
    const auto range = files.walk(name).value();
    for (auto at = range.begin(); at != range.end(); ++at) {
      paths.push_back(at->path());
      if (args.size() == 1 || args[2] != paths.back()) continue;
      if (args[1] == "skip_all") break;
      at.skip_dir();
    }
    return {{"paths", paths}};
  }
  return on_file(files.open(name).value(), op, args);
}

template <class FileSystem>
json run(const FileSystem& files, const json& each) {
  try {
    const FileSystem root =
        each.contains("sub") ? files.sub(each["sub"].get<std::string>()).value() : files;
    return on_files(root, each["op"].get<std::string>(), each["args"]);
  } catch (const embedfs::bad_result& failure) {
    return {{"error", failure.cause().message()}};
  }
}

}  // namespace operations

#endif  // EMBEDFS_TESTS_RUNTIME_OPERATIONS_HPP
