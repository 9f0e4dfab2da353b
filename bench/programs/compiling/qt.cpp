#include <QResource>
