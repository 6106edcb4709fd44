"""The sizes of the kernels' arrays that files must keep within. Checking a file need not wait for numpy."""

CONSTITUENTS = 40
MAX_LAYERS = 3
MAX_PATCHES = 32
