"""The Dash app over `jloe_engine`."""
