"""Runs, and what is made from them: cached, scored, mapped and computed in the background."""
