"""numba kernels over plain arrays."""
