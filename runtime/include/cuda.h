/* The API level. Vernier has no driver API yet, so no cu* function is declared. */
#ifndef __VERNIER_CUDA_H__
#define __VERNIER_CUDA_H__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12080

#endif
