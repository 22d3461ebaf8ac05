"""Shared widgets, session state and the linked plot. Only this package and the pages use Streamlit."""
