"""A tag's code: ten random characters, and one that catches a typing slip. The PDA does the same sum."""

from world.access import tokens

RANDOM_LENGTH = 10


def check_character(body: str) -> str:
    """The alphabet's length is prime, so one wrong character, or two swapped, always changes it."""
    total = sum(place * tokens.CODE_ALPHABET.index(char) for place, char in enumerate(body, start=1))
    return tokens.CODE_ALPHABET[total % len(tokens.CODE_ALPHABET)]


def new_code() -> str:
    body = tokens.new_code(RANDOM_LENGTH)
    return body + check_character(body)


def printed(code: str) -> str:
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"
