/* nvcc includes this after a precompiled prelude, which was made without NDEBUG. */
#include <assert.h>
