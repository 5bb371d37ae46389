from collections.abc import Sequence

from .._scan.candidate import Candidate, JsonMatch
from ..errors import ParseError
from .readings import Options, Reading

def finalists(readings: list[Reading], text: str, options: Options) -> list[Reading]: ...
def outcome_among(candidates: Sequence[Candidate], text: str, options: Options) -> JsonMatch | ParseError | None: ...
