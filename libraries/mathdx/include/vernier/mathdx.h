/* The statuses of libmathdx. There is no libmathdx.h, so that no build takes the library for a working one. */
#ifndef __VERNIER_MATHDX_H
#define __VERNIER_MATHDX_H

typedef enum {
  COMMONDX_SUCCESS = 0,
  COMMONDX_INVALID_VALUE = 1,
  COMMONDX_INTERNAL_ERROR = 2,
  COMMONDX_COMPILATION_ERROR = 3,
  COMMONDX_CUFFT_ERROR = 4
} commondxStatusType;

#endif
