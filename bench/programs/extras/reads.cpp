// Compressed, overlay and stream reads, and copies on disk. Usage: reads TREE, in a directory that
// has text.paths and rcc's gzip.rcc and zstd.rcc. Benchmarks must run in this order, first reads
// before repeated ones.
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <QResource>
#include <algorithm>
#include <embedfs/extract.hpp>
#include <embedfs/overlay.hpp>
#include <embedfs/stream.hpp>
#include <embedfs/temp_file.hpp>
#include <filesystem>
#include <sstream>

#include "../timed.hpp"
#include "gzip.embed.hpp"
#include "plain.embed.hpp"
#include "zstd.embed.hpp"

namespace {

using path = const std::string&;

// The floors reuse one buffer, and one of each codec's contexts.
std::string scratch;

std::size_t bare_gzip(std::string_view stored) {
  static z_stream stream{};
  [[maybe_unused]] static const int ready = inflateInit2(&stream, 16 + MAX_WBITS);
  inflateReset(&stream);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(stored.data()));
  stream.avail_in = static_cast<uInt>(stored.size());
  stream.next_out = reinterpret_cast<Bytef*>(scratch.data());
  stream.avail_out = static_cast<uInt>(scratch.size());
  inflate(&stream, Z_FINISH);
  return stream.total_out;
}

std::size_t bare_zstd(std::string_view stored) {
  static ZSTD_DCtx* const context = ZSTD_createDCtx();
  return ZSTD_decompressDCtx(context, scratch.data(), scratch.size(), stored.data(), stored.size());
}

std::size_t bare_read(const std::string& file) {
  const int descriptor = open(file.c_str(), O_RDONLY);
  const ssize_t size = read(descriptor, scratch.data(), scratch.size());
  close(descriptor);
  return static_cast<std::size_t>(size);
}

template <class FileSystem>
auto reader(FileSystem files) {
  return [files](path p) {
    const auto contents = files.read_file(p);
    return used(contents.value());
  };
}

void time_codec(const std::string& codec, const path_list& paths, embedfs::fs files,
                embedfs::encoding form, std::size_t (*bare)(std::string_view)) {
  const QString root = QString::fromStdString("/" + codec + "/");
  QResource::registerResource(QString::fromStdString(codec + ".rcc"), root);
  const auto qt = [prefix = ":" + root](path p) {
    return QResource(prefix + QString::fromStdString(p)).uncompressedData().size();
  };
  const auto codec_alone = [files, form, bare](path p) {
    const embedfs::entry entry = *files.stat(p);
    return entry.encoded(form).empty() ? entry.size() : bare(entry.encoded(form));
  };
  const auto once_each = static_cast<benchmark::IterationCount>(paths.size());
  timed(codec + " first/embedfs", paths, reader(files))->Iterations(once_each);
  timed(codec + " first/Qt", paths, qt)->Iterations(once_each);
  timed(codec + " first/codec alone", paths, codec_alone)->Iterations(once_each);
  timed(codec + " again/embedfs", paths, reader(files));
  timed(codec + " again/Qt", paths, qt);
  timed(codec + " again/plain set", paths, reader(embedded::plain()));
}

void time_overlays(const path_list& paths, const std::string& tree) {
  const embedfs::fs base = embedded::plain();
  const auto memory = embedfs::overlay::in_memory(base);
  for (path p : paths) memory.write_file(p, *base.read_file(p)).value();
  timed("memory/embedfs", paths, reader(memory));
  timed("memory/plain set", paths, reader(base));

  std::filesystem::create_directory("empty");
  timed("through/embedfs", paths, reader(embedfs::overlay::on_disk(base, "empty").value()));
  timed("through/a failed open", paths, [base](path p) {
    benchmark::DoNotOptimize(open(("empty/" + p).c_str(), O_RDONLY));
    return used(*base.read_file(p));
  });

  timed("disk/embedfs", paths, reader(embedfs::overlay::live(base, tree).value()));
  timed("disk/ifstream", paths, [tree](path p) {
    std::ifstream in(tree + "/" + p, std::ios::binary | std::ios::ate);
    std::string bytes(static_cast<std::size_t>(in.tellg()), '\0');
    in.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return used(bytes);
  });
  timed("disk/open and read", paths, [tree](path p) { return bare_read(tree + "/" + p); });
}

// What a server does for a range request.
void time_a_range(const path_list& paths) {
  constexpr std::size_t size = std::size_t{300} << 20;
  const auto files = embedfs::overlay::on_disk({}, "large").value();
  files.write_file("film", "").value();
  std::filesystem::resize_file("large/film", size);
  timed("range/embedfs", paths, [files](path) {
    const auto held = files.hold("film").value();
    benchmark::DoNotOptimize(held.version().value());
    return held.read_at(scratch.data(), 1, size / 2).value();
  });
  timed("range/open and pread", paths, [](path) {
    const int descriptor = open("large/film", O_RDONLY);
    const ssize_t count = pread(descriptor, scratch.data(), 1, size / 2);
    close(descriptor);
    return count;
  });
}

void time_copies(const path_list& paths) {
  const embedfs::fs files = embedded::plain();
  timed("temp_file/embedfs", paths, [files](path p) {
    return lseek(embedfs::temp_file::from(files, p).value().descriptor(), 0, SEEK_END);
  });
  timed("temp_file/tmpfile and write", paths, [files](path p) {
    const std::string_view bytes = *files.read_file(p);
    std::FILE* copy = std::tmpfile();
    const std::size_t count = std::fwrite(bytes.data(), 1, bytes.size(), copy);
    return std::fclose(copy) == 0 ? count : 0;
  });

  embedfs::extract(files, "unpacked").value();
  const auto again = [files](const embedfs::extract_options& options) {
    return [files, options](path) {
      return embedfs::extract(files, "unpacked", options).value().unchanged;
    };
  };
  timed("keep_existing/embedfs", paths, again({false, true}));
  timed("keep_existing/with no option", paths, again({}));
  timed("executable/embedfs", paths, again({false, false, {"**/*.cmake"}}));
  timed("executable/with no option", paths, again({}));
}

std::size_t count_lines(std::istream&& in) {
  std::size_t count = 0;
  for (std::string line; std::getline(in, line);) ++count;
  return count;
}

void time_streams(const path_list& paths) {
  timed("lines/embedfs", paths,
        [](path p) { return count_lines(embedfs::istream(embedded::plain(), p)); });
  timed("lines/istringstream", paths, [](path p) {
    return count_lines(std::istringstream(std::string(*embedded::plain().read_file(p))));
  });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) return 2;
  const path_list paths = read_lines("text.paths");
  for (path p : paths) scratch.resize(std::max(scratch.size(), embedded::plain().stat(p)->size()));
  time_codec("gzip", paths, embedded::gzip(), embedfs::encoding::gzip, bare_gzip);
  time_codec("zstd", paths, embedded::zstd(), embedfs::encoding::zstd, bare_zstd);
  time_overlays(paths, argv[1]);
  time_a_range(paths);
  time_copies(paths);
  time_streams(paths);
  benchmark::RunSpecifiedBenchmarks();
}
