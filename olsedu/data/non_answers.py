"""Which of a survey's labelled codes stand for the absence of an answer."""

import re
from collections.abc import Collection, Mapping

# A label that contains one of these phrases is a non-answer, wherever its code lies.
_NON_ANSWER_PHRASE = re.compile(
    r"""\b(
        refus(ed|al|e|es)? | declined?\ to | (prefer(s|red)?|rather)\ not
      | (do|does)(n'?t|\ not)\ (know|recall|remember|recogni[sz]e|apply)
      | can(n?'?t|\ ?not)\ (choose|remember|recall)
      | (can|could|did|does|would|wo)(n?'?t|\ ?not)\ (say|answer)
      | (unable|unwilling)\ to\ (say|answer|choose|remember|recall)
      | not\ (applicable|ascertained|asked|answered|stated|reported|interviewed|in\ universe)
      | no\ (answer|response|reply|data|interview) | non-?response | unanswered
      | inapplicable | inap | iap | dk | un-?code?able | skipped | (legitimate|valid)\ skip
      | wei(ß|ss)\ nicht | keine\ angabe | verweigert | ne\ sait\ pas | nsp
      | no\ (sabe|contesta) | ns/nc | non\ (sa|risponde) | não\ (sabe|respondeu) | weet\ niet
    )\b""",
    re.VERBOSE,
)
# A label that is one of these could also name a category, as "Declined" does after "Improved".
_NO_DATA_LABEL = re.compile(
    r"""n[./]?a | nap | niu | ref | rf | blank | invalid
      | (system\ |user\ )?missing(\ value|\ data)? | could(n'?t|\ not)\ (remember|recall)
      | declined? | omitted | suppressed | withheld | redacted | illegible | no\ information
      | (not\ |un)(known|available|specified|recorded|determined|classifiable)
      | not\ (administered|collected|given|provided|reached|measured|assessed|tested|coded)
      | did(n'?t|\ not)\ respond | (multiple|invalid)\ (responses?|answers?) | out\ of\ range""",
    re.VERBOSE,
)
# A label that is one of these could also be the midpoint of a scale.
_NO_OPINION_LABEL = re.compile(
    r"""(not\ |un)(sure|certain|decided) | no\ (opinion|idea) | (hard|difficult)\ to\ (say|tell)
      | can(no|')?t\ (tell|decide) | (have(n'?t|\ not)|never)\ (thought|heard)\b.*""",
    re.VERBOSE,
)
_OPPOSITE_OF_DECLINED = re.compile(
    r"\b(improv|increas|accept|approv|grew|rose|better|stable|unchanged|same|consented)"
)
_SENTINEL_CODE = re.compile(r"-\d+|9+[4-9]|77+|88+|66+")
MIN_BIPOLAR_CODE = -6  # the lowest end of a scale such as −3 to 3


def find_non_answers(labels: Mapping[float, str], codes: Collection[float]) -> frozenset[float]:
    """Return the labelled codes that are non-answers. `codes` are those that occur in the data."""
    phrases = {code: _normalize_label(text) for code, text in labels.items()}
    non_answers = {code for code, text in phrases.items() if _NON_ANSWER_PHRASE.search(text)}
    ambiguous = {
        code
        for code, text in phrases.items()
        if _NO_DATA_LABEL.fullmatch(text) or _NO_OPINION_LABEL.fullmatch(text)
    }
    scale = {*codes, *labels} - non_answers - ambiguous
    non_answers |= _find_sentinels(labels, scale)
    scale -= non_answers
    if scale:
        non_answers |= {code for code in ambiguous if not _is_scale_point(code, phrases, scale)}
    return frozenset(non_answers)


def _normalize_label(text: str) -> str:
    """Return "don't know" for '-8. Don’t know (vol.)'."""
    text = re.sub("[’‘`´]", "'", text.casefold()).replace("_", " ")
    text = re.sub(r"[({\[](vol|volunteered|do not read)\.?[)}\]]", "", text)
    return re.sub(r"^[-\d.:=()\[\]\s]+|[.()\[\]\s]+$", "", text)


def _is_scale_point(code: float, phrases: Mapping[float, str], scale: set[float]) -> bool:
    """Whether a code with an ambiguous label is an answer like the codes in `scale`."""
    phrase = phrases[code]
    is_adjacent = code - 1 in scale or code + 1 in scale
    if is_adjacent and any(_is_contrast(phrase, phrases[c]) for c in scale & phrases.keys()):
        return True
    if _NO_OPINION_LABEL.fullmatch(phrase):
        return min(scale) < code < max(scale) and not _is_sentinel_code(code)
    # Between two named categories it is a third. Among unlabelled numbers it is not a number.
    below = max((other for other in scale if other < code), default=None)
    above = min((other for other in scale if other > code), default=None)
    return below in phrases and above in phrases and above == code + 1 and below == code - 1


def _is_contrast(phrase: str, other_phrase: str) -> bool:
    """Whether two labels are on one dimension, as "not sure" and "very sure" are."""
    if phrase.startswith("decline"):
        return bool(_OPPOSITE_OF_DECLINED.search(other_phrase))
    if phrase.endswith(" respond"):  # to a treatment
        return "responded" in other_phrase
    stem = re.sub(r"^(not |un)", "", phrase)
    if stem == phrase:
        return other_phrase in (f"not {phrase}", f"un{phrase}")
    return other_phrase == stem or other_phrase.endswith(f" {stem}")


def _is_sentinel_code(code: float) -> bool:
    return bool(_SENTINEL_CODE.fullmatch(f"{code:.15g}"))


def _find_sentinels(labels: Mapping[float, str], scale: set[float]) -> set[float]:
    """Return the labelled codes such as 99 or −9 that lie outside the scale, in any language."""
    candidates = {code for code in scale & labels.keys() if _is_sentinel_candidate(code, labels)}
    other_codes = scale - candidates
    if not other_codes:
        return set()
    low, high = min(other_codes), max(other_codes)
    has_negative_values = low < 0
    while low - 1 in candidates:
        low -= 1
    while high + 1 in candidates:
        high += 1
    return {code for code in candidates if code > high or (code < low and not has_negative_values)}


def _is_sentinel_candidate(code: float, labels: Mapping[float, str]) -> bool:
    is_bipolar_point = MIN_BIPOLAR_CODE <= code < 0 and -code in labels
    is_top_code = re.match(rf"{code:.15g} ?(\+|%|or |and |years)", labels[code])
    return _is_sentinel_code(code) and not is_bipolar_point and not is_top_code
