"""Why a node is worth a look, in full, for its side panel."""

from embedlab.ui.state import session
from embedlab.ui.widgets.text import bullets

AUDIT = "audit"


def audit_note(row: int) -> None:
    """Only while the table of such nodes is open, where the panel cuts the reasons short."""
    job = session.current().jobs.get(AUDIT)
    findings = job.result.findings.values() if job and job.result else ()
    if reasons := [found[row] for found in findings if row in found.index]:
        bullets(reasons)
