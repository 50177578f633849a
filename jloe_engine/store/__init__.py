"""What is kept on disk: the dataset library, the cache and downloads."""
