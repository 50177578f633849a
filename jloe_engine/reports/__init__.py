"""What a run leaves behind: its tables, its settings file and its methods paragraph."""
