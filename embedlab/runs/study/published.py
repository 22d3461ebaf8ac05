"""What the study prints, for setting beside what we compute."""

MICRO_F1 = {"deepwalk": 0.937, "node2vec": 0.930, "graphsage": 0.880, "hopgat": 0.953}

# The study does not name its classes. The sizes of its rows fit this, the alphabetical, order.
CLASSES = ("company", "government", "politician", "tvshow")
RECALL = {
    "deepwalk": (0.947, 0.963, 0.948, 0.846),
    "node2vec": (0.943, 0.954, 0.932, 0.851),
    "graphsage": (0.928, 0.909, 0.896, 0.704),
    "hopgat": (0.977, 0.984, 0.963, 0.914),
}
RECALL_CAVEAT = (
    "The rows of the study's matrix for its own method add up to between 1.04 and 1.14, so those figures, "
    "and its 0.953, are a claim to test rather than a reference."
)

# Nodes, edges, density and transitivity.
TABLE_4 = {
    "facebook-politician": (5_908, 41_729, 0.0024, 0.3011),
    "facebook-company": (14_113, 52_310, 0.0005, 0.1532),
    "facebook-athletes": (13_866, 86_858, 0.0009, 0.1292),
    "facebook-new_sites": (27_917, 206_259, 0.0005, 0.1140),
    "facebook-public_figure": (11_565, 67_114, 0.0010, 0.1666),
    "facebook-artist": (50_515, 819_306, 0.0006, 0.1140),
    "facebook-government": (7_057, 89_455, 0.0036, 0.2238),
    "facebook-tvshow": (3_892, 17_262, 0.0023, 0.5906),
}
