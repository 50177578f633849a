"""The mathematics of the paper. Every mean over panels of screens is exact."""
