"""Nodes worth a look: doubtful labels, outliers and bridges."""
