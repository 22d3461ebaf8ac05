"""Results in, Plotly or pyvis figures out."""
