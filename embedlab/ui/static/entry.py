"""What Streamlit runs: app.py, from a folder that has no pages/ of its own."""

import runpy

from embedlab import paths

runpy.run_path(str(paths.APP / "app.py"), run_name="__main__")
