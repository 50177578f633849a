"""One list of named results, which the pages, `jloe run`, the bundle, the methods and the settings file read."""
