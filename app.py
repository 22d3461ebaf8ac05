"""Navigation."""

from embedlab.ui.assets import send_assets

send_assets()

from embedlab.ui.frame import show  # noqa: E402  (slow the first time, and the browser can work meanwhile)

show(
    {
        "Work": ["explore", "graph", "evaluate", "compare", "tune", "predict"],
        "Understand": ["learn", "study", "methods"],
    }
)
