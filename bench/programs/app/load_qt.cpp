#include <QResource>

#include "load.hpp"

std::string_view load(const char* path) {
  static QByteArray bytes;
  bytes = QResource(QStringLiteral(":/") + QString::fromUtf8(path)).uncompressedData();
  return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}
