// Running one block of a launch.
#pragma once

#include "abi.h"

// run_block runs the block that cudasim::position names, and reports whether its threads
// synchronised. Warps, and the lanes in each, take their turns in reverse order if backwards.
bool run_block(const cudasim::Kernel &kernel, const cudasim::Word *arguments, bool backwards);
