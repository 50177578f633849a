"""Laying a figure out for a width, from the measures of its text. Lengths are pixels, at 96 to the inch."""
