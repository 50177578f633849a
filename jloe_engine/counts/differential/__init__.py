"""Two arms of an experiment, compared guide by guide."""
