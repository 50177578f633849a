"""Questions answered on top of the method: complexes, lineages, enrichment, pairs and more."""
