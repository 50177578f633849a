"""Timings as ratios within one run, and the checks on real screens."""
