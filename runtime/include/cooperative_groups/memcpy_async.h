/* Copies that a group shares. Each thread's part is over when it returns, so waiting is only a sync. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#ifdef __CUDACC__

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

template <class Piece, class Group>
__VERNIER_MEMBER void copy_pieces(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t at = group.thread_rank() * sizeof(Piece); at < bytes; at += group.size() * sizeof(Piece))
    __builtin_memcpy((Piece*)((char*)to + at), (const Piece*)((const char*)from + at), sizeof(Piece));
}

}  // namespace details

template <class Group, class T, class Bytes>
__VERNIER_MEMBER void memcpy_async(const Group& group, T* to, const T* from, const Bytes& size) {
  const size_t bytes = size;
  if (((size_t)to | (size_t)from | bytes) % 4 == 0) return details::copy_pieces<unsigned>(group, to, from, bytes);
  details::copy_pieces<char>(group, to, from, bytes);
}

/* These two sizes count elements. */
template <class Group, class T, class ToCount, class FromCount>
__VERNIER_MEMBER void memcpy_async(const Group& group, T* to, const ToCount& room, const T* from,
                                   const FromCount& count) {
  cooperative_groups::memcpy_async(group, to, from, sizeof(T) * min((size_t)room, (size_t)count));
}

template <class Group>
__VERNIER_MEMBER void wait(const Group& group) {
  group.sync();
}
template <unsigned Stages, class Group>
__VERNIER_MEMBER void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
#endif
