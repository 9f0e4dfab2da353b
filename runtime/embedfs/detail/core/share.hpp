// In place of std::make_shared, whose GNU-unique symbol keeps a plugin from being unloaded.
#ifndef EMBEDFS_DETAIL_CORE_SHARE_HPP
#define EMBEDFS_DETAIL_CORE_SHARE_HPP

#include <memory>
#include <utility>

namespace embedfs {
inline namespace v1 {
namespace detail {

template <class T, class... Arguments>
std::shared_ptr<T> share(Arguments&&... arguments) {
  return std::shared_ptr<T>(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace detail
}  // namespace v1
}  // namespace embedfs

#endif  // EMBEDFS_DETAIL_CORE_SHARE_HPP
