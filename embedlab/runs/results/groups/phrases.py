"""The words and phrases that recur in a column of text, in any script."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

MAX_CHARACTERS = 1000
MAX_TOKENS = 8
STOP_WORDS = frozenset(
    "a an and are as at be by for from in is it its of on or that the this to was we with "  # noqa: SIM905
    "al au aux à da das de dei del della dem den der des di die do dos du e ein el em en et für het i il im "
    "la las le les los na no o para por und van von y".split()
)
# These scripts put no spaces between words, so each character is a token, and words are found as phrases.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\pM*"
_WORD = r"(?:\pL\.){2,}|[\pL\pN][\pL\pM\pN\x{200c}\x{200d}]*(?:['’&]\pL+)?"


def phrases_of(texts: pd.Series, min_count: int) -> tuple[list[str], sparse.csc_array]:
    """The phrases that occur in at least `min_count` texts, and which texts hold each.

    Case is ignored, and each word is given in its commonest spelling. No phrase crosses punctuation, or
    starts or ends with a stop word.
    """
    rows, codes, words = _tokens(texts)
    is_unspaced = _matches(words, _UNSPACED)
    is_word = _matches(words, _WORD) | is_unspaced
    may_end = np.array([_may_end_phrase(word) for word in words], bool)
    is_long = np.array([len(word) > 1 for word in words], bool) & ~is_unspaced
    phrases: list[str] = []
    blocks = [sparse.csc_array((len(texts), 0), dtype=bool)]
    starts = np.flatnonzero(is_word[codes])
    grams = np.zeros(len(starts), np.int64)
    for length in range(1, MAX_TOKENS + 1):
        last = codes[starts + length - 1]
        grams, distinct = pd.factorize(grams * len(words) + last)
        cells = np.ones(len(starts), bool), (rows[starts], grams)
        holders = sparse.csc_array(cells, shape=(len(texts), len(distinct)))
        is_frequent = np.diff(holders.indptr) >= min_count
        example = np.empty(len(distinct), np.int64)
        example[grams] = starts
        first, last = codes[example], codes[example + length - 1]
        kept = np.flatnonzero(is_frequent & may_end[first] & may_end[last] & (is_long[first] | (length > 1)))
        phrases += [_joined(words, is_unspaced, codes[start : start + length]) for start in example[kept]]
        blocks.append(holders[:, kept])
        # Only a frequent phrase can start a longer frequent one.
        goes_on = is_frequent[grams] & is_word[codes[starts + length]]
        starts, grams = starts[goes_on], grams[goes_on]
    return phrases, sparse.hstack(blocks, format="csc")


def _tokens(texts: pd.Series) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The row and the code of each token, and each code's spelling. A full stop ends every text."""
    cells = pa.array(texts.fillna("").str[:MAX_CHARACTERS].str.replace("_", " ") + " .", pa.large_string())
    for pattern in (_UNSPACED, rf"{_UNSPACED}|{_WORD}|\S"):
        cells = pc.replace_substring_regex(cells, pattern, r" \0 ")
    lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(cells))
    spelt, spellings = pd.factorize(pd.Series(pc.list_flatten(lists), dtype="str"))
    commonest_first = np.argsort(-np.bincount(spelt), kind="stable")
    ordered = spellings[commonest_first]
    folded = pd.factorize(ordered.str.normalize("NFKC").str.casefold())[0]
    words = ordered[np.unique(folded, return_index=True)[1]].tolist()
    return np.asarray(pc.list_parent_indices(lists)), folded[np.argsort(commonest_first)][spelt], words


def _matches(words: list[str], pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(pa.array(words, pa.string()), f"^(?:{pattern})$"))


def _may_end_phrase(word: str) -> bool:
    """One small letter is a stop word in any language. Capitals make an abbreviation, such as LA or IT."""
    if len(word) == 1:
        return word.casefold() not in STOP_WORDS and not word.islower()
    return word.casefold() not in STOP_WORDS or word.isupper()


def _joined(words: list[str], is_unspaced: np.ndarray, codes: np.ndarray) -> str:
    gaps = np.where(is_unspaced[codes[:-1]] & is_unspaced[codes[1:]], "", " ").tolist()
    return "".join(words[code] + gap for code, gap in zip(codes, [*gaps, ""], strict=True))
