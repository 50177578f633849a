"""Calls with a probability and an FDR, from evidence and priors that are measured on the screen in hand."""
