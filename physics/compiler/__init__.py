"""What compiled code is written with: numba's decorators and cache, vector lanes, random numbers and arithmetic."""
