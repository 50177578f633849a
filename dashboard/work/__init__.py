"""Carrying out what buttons order: the queue of jobs, and their processes."""
