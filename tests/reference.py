"""The literal layer, written plainly on the standard decoder."""

import json


def refuse(constant):
    raise ValueError(constant)


DECODER = json.JSONDecoder(parse_constant=refuse)


def all_jsons(text, at=0):
    found = []
    while at < len(text):
        end = at + 1
        if text[at] in "{[":
            try:
                end = DECODER.raw_decode(text, at)[1]
                found.append(text[at:end])
            except ValueError:
                pass
        at = end
    return found
