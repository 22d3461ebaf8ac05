"""Navigation."""

from embedlab.ui.frame import show

show(
    {
        "Work": ["explore", "graph", "evaluate", "compare", "tune", "predict"],
        "Understand": ["learn", "study", "methods"],
    }
)
