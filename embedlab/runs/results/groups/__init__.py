"""Groups of nodes that explain themselves: their hubs, links, traits and names."""
