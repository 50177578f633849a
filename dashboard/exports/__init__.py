"""What users take away: single figures and tables, and the bundle."""
