/* Programs include this by habit. nvcc declares the device language before a source file's first line. */
#include "vector_types.h"
