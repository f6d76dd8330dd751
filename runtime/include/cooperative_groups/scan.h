/* Scans are declared with reductions. */
#include "reduce.h"
