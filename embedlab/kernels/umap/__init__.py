"""UMAP (McInnes, Healy and Melville, 2018), from nearest neighbours to a layout in the plane."""
