"""Simple numerals such as -12.5 or 3e-4, converted many at a time and rounded as float() would."""

import numpy as np

from olsedu.core.types import Array
from olsedu.data.cell_numbers import MAX_EXACT_INTEGER
from olsedu.readers.text.sheet import Sheet

MAX_WIDTH = 28  # characters
MAX_EXPONENT_WIDTH = 4
LOWER_CASE_BIT = 0x20
SIGNS = np.array([1.0, -1.0])
MAX_DIGITS = 19  # that 64 bits always hold
MAX_DECIMALS = 22  # 10²² is the last power of ten that is a float
POWERS_OF_TEN = np.array([float(10**k) for k in range(MAX_DECIMALS + 1)])
POWERS_OF_FIVE = 5 ** np.arange(MAX_DECIMALS + 1, dtype=np.int64)


def parse_simple_numerals(
    sheet: Sheet, starts: Array, lengths: Array, mark: str
) -> tuple[Array, Array]:
    """Return the value of each cell, and whether it is simple: a numeral, NA or empty.

    Any other cell gets nan, and is left for the slower, general parser.
    """
    width = min(int(lengths.max(initial=0)), MAX_WIDTH)
    characters = sheet.get_characters(starts, max(width, 2)).T.copy()  # a row for each position
    is_missing = (lengths == 2) & (characters[0] == ord("N")) & (characters[1] == ord("A"))
    is_missing |= lengths == 0

    # A numeral with an exponent is two numerals, one on each side of an e.
    position = np.arange(len(characters), dtype=np.int8)[:, None]
    length = np.minimum(lengths, MAX_WIDTH + 1).astype(np.int8)
    is_e = ((characters | LOWER_CASE_BIT) == ord("e")) & (position < length)
    e_position = (position * is_e.view(np.int8)).max(axis=0)
    has_exponent = e_position > 0
    significand_length = np.where(has_exponent, e_position, length)
    significand, decimals, is_simple = _parse_digits(characters, significand_length, mark)
    scaled = np.flatnonzero(has_exponent)
    if len(scaled):
        offsets = e_position[scaled].astype(np.intp) + 1
        exponent, is_valid = _parse_exponents(
            sheet, starts[scaled] + offsets, lengths[scaled] - offsets
        )
        decimals[scaled] -= exponent
        is_simple[scaled] &= is_valid

    values = significand.astype(np.float64)
    if decimals.any():
        is_simple &= (decimals >= 0) & (decimals <= MAX_DECIMALS)
        # This rounds once, and so correctly, if the significand is exact as a float.
        values /= POWERS_OF_TEN.take(decimals, mode="clip")
    inexact = np.flatnonzero(is_simple & (significand >= MAX_EXACT_INTEGER))
    if len(inexact):
        values[inexact], is_simple[inexact] = _round_to_nearest(
            values[inexact], significand[inexact], decimals[inexact]
        )
    is_negative = characters[0] == ord("-")
    if is_negative.any():
        values *= SIGNS.take(is_negative.view(np.int8))
    values[np.flatnonzero(~is_simple)] = np.nan
    return values, is_simple | is_missing


def _parse_exponents(sheet: Sheet, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Return the signed integer in each span, and whether the span is valid."""
    characters = sheet.get_characters(starts, MAX_EXPONENT_WIDTH).T.copy()
    lengths = np.minimum(lengths, MAX_EXPONENT_WIDTH + 1)
    magnitude, _, is_valid = _parse_digits(characters, lengths, mark="")
    return magnitude.astype(np.intp) * np.where(characters[0] == ord("-"), -1, 1), is_valid


def _parse_digits(characters: Array, lengths: Array, mark: str) -> tuple[Array, Array, Array]:
    """For each column, return its digits as an integer, their count after mark, and its validity.

    Masks are multiplied as 8-bit integers, which numpy vectorises where it cannot a selection.
    """
    position = np.arange(len(characters), dtype=np.int8)[:, None]
    length = lengths.astype(np.int8)
    is_in_cell = position < length
    digit = characters - ord("0")
    is_digit = is_in_cell & (digit < 10)
    is_mark = is_in_cell & (characters == ord(mark or "\0"))
    digit *= is_digit.view(np.uint8)
    digit_count = is_digit.view(np.int8).sum(axis=0, dtype=np.int8)
    mark_count = is_mark.view(np.int8).sum(axis=0, dtype=np.int8)
    sign_count = ((characters[0] == ord("-")) | (characters[0] == ord("+"))).view(np.int8)
    is_valid = digit_count + mark_count + sign_count == length
    is_valid &= (digit_count > 0) & (mark_count <= 1)
    if len(characters) > MAX_DIGITS:  # any further digits must be leading zeros
        is_overflow = (digit > 0) & (position < length - MAX_DIGITS) & (digit_count > MAX_DIGITS)
        is_valid &= ~is_overflow.any(axis=0)
    decimals = ((length - 1 - position) * is_mark.view(np.int8)).sum(axis=0, dtype=np.int8)

    # Horner's rule, with base 1 at whatever is not a digit. Four digits fit in 16 bits.
    base = 1 + 9 * is_digit.view(np.uint8)
    significand = np.zeros(len(length), np.uint64)
    for k in range(0, len(characters), 4):
        group, scale = digit[k].astype(np.uint16), base[k].astype(np.uint16)
        for next_digit, next_base in zip(digit[k + 1 : k + 4], base[k + 1 : k + 4], strict=True):
            group = group * next_base + next_digit
            scale *= next_base
        significand *= scale
        significand += group
    return significand, decimals.astype(np.intp), is_valid


def _round_to_nearest(estimate: Array, significand: Array, decimals: Array) -> tuple[Array, Array]:
    """Return the float nearest to significand / 10ᵖ, p = decimals, and whether it is certain.

    With estimate = m·2ᵉ, the quotient is significand·2^(−e−p) / 5ᵖ steps of 2ᵉ. Its remainder past
    m is small, so 64-bit arithmetic gets it exactly although both terms overflow.
    """
    fraction, exponent = np.frexp(estimate)
    m, e = (fraction * MAX_EXACT_INTEGER).astype(np.int64), exponent - 53
    shift, fives = -e - decimals, POWERS_OF_FIVE.take(decimals)
    remainder = (significand.view(np.int64) << shift) - m * fives
    m += (2 * remainder + fives) // (2 * fives)
    has_same_step = (m > MAX_EXACT_INTEGER // 2) & (m < MAX_EXACT_INTEGER)
    return np.ldexp(m.astype(np.float64), e), has_same_step & (shift >= 0) & (decimals > 0)
