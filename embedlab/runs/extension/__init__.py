"""New nodes: their vectors and their places on a map, without training again."""
