"""A table of predictions, with its evidence and a held-out score."""

from dataclasses import dataclass

import pandas as pd

from embedlab.runs.evaluation.scoreboard import Scoreboard


@dataclass(frozen=True, eq=False)
class Prediction:
    """The result of `predict`.

    Attributes
    ----------
    table : DataFrame
        `id, label, confidence` for classes, `id, value, low, high` for numbers, `source, target, score`
        for links, or `id, score` for similar nodes. Best first; nodes about which there is no evidence
        come last, with blanks. Ranked lists have `source, target, score, rank`, source by source.
    reasons : DataFrame
        For each row of `table`, display names and the evidence.
    board : Scoreboard or None
        The held-out score beside the baselines, unless there can be none.
    notes : tuple of str
        Sentences on what was left out or left blank, and why.
    unscored : str
        Why `board` is None, if it is.
    reliability : DataFrame or None
        For classes, the calibration curve: confidence beside accuracy on held-out nodes.
    preface : str
        How the predictions differ from what was scored. It opens `protocol`.

    Examples
    --------
    >>> import embedlab as el
    >>> prediction = el.predict(el.load_dataset("karate").hiding_labels([1, 32]), "spectral", dim=2)
    >>> prediction.table.set_index("id")["label"].sort_index().to_dict()
    {'1': 'Mr. Hi', '32': 'Officer'}
    """

    table: pd.DataFrame
    reasons: pd.DataFrame
    board: Scoreboard | None
    notes: tuple[str, ...] = ()
    unscored: str = ""
    reliability: pd.DataFrame | None = None
    preface: str = ""

    def held_out_score(self) -> str:
        """Say how well such predictions do on held-out data.

        Returns
        -------
        str
            The score against the best baseline, or the reason why there is none.

        Examples
        --------
        >>> import embedlab as el
        >>> prediction = el.predict(el.load_dataset("karate").hiding_labels([1, 32]), "spectral", dim=2)
        >>> print(prediction.held_out_score())  # doctest: +ELLIPSIS
        On held-out data, by Micro-F1: ...
        """
        if self.board is None:
            return f"This has no held-out score. {self.unscored}"
        board = self.board
        error = f" Mean absolute error: {board.runs[0].text('mae')}." if "mae" in board.metrics else ""
        return f"On held-out data, by {board.metrics[board.metric]}: {board.summary()}{error}"

    def protocol(self) -> str:
        """Say how the held-out score was made.

        Returns
        -------
        str
            A few sentences, or nothing if there is no score.

        Examples
        --------
        >>> import embedlab as el
        >>> prediction = el.predict(el.load_dataset("karate").hiding_labels([1, 32]), "spectral", dim=2)
        >>> "5 stratified splits" in prediction.protocol()
        True
        """
        return self.preface + self.board.task.protocol(self.board.graph) if self.board else ""

    def to_frame(self, evidence: bool = True) -> pd.DataFrame:
        """The predictions as one table.

        Parameters
        ----------
        evidence : bool, default True
            Whether to add the columns of `reasons` to those of `table`.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> import embedlab as el
        >>> prediction = el.predict(el.load_dataset("karate").hiding_labels([1, 32]), "spectral", dim=2)
        >>> list(prediction.to_frame())
        ['id', 'label', 'confidence', 'nearest labelled nodes']
        """
        return pd.concat([self.table, self.reasons], axis=1) if evidence else self.table
