"""A scene as a figure for a paper. Only `settings` can be imported without loading matplotlib."""
