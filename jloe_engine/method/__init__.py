"""The mathematics of the paper. Every mean over draws of screens is exact."""
