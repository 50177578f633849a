"""What buttons do: everything that changes the library, or takes long."""
