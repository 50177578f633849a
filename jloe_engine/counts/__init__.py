"""From guide read counts to Bayes factors."""
