"""Pure functions from results to Plotly figures, as plain dicts. Nothing here imports Dash."""
