from typing import NamedTuple

class Repair(NamedTuple):
    kind: str
    offset: int
