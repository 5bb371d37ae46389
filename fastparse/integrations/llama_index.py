"""LlamaIndex's Pydantic output parser, reading with fastparse."""

from typing import Any

from .._delimiters import frozen
from .._hints import Delimiters, Pick
from .._json.answer import find_json, parse_json
from ..errors import InvalidJsonError
from ._extras import needs_extra

with needs_extra("llama-index"):
    from llama_index.core.output_parsers import pydantic as stock
    from llama_index.core.types import Model
    from pydantic import ValidationError

__all__ = ["PydanticOutputParser"]


class PydanticOutputParser(stock.PydanticOutputParser[Model]):
    """Takes the arguments of LlamaIndex's parser, then the options of `parse_json`."""

    def __init__(
        self,
        output_cls: type[Model],
        excluded_schema_keys_from_format: list[str] | None = None,
        pydantic_format_tmpl: str = stock.PYDANTIC_FORMAT_TMPL,
        *,
        repair: bool = True,
        partial: bool = False,
        pick: Pick | None = None,
        delimiters: Delimiters | None = None,
        starts_in_thought: bool = False,
    ) -> None:
        super().__init__(output_cls, excluded_schema_keys_from_format, pydantic_format_tmpl)
        self._options: dict[str, Any] = {
            "repair": repair,
            "partial": partial,
            "pick": pick,
            "delimiters": frozen(delimiters),
            "starts_in_thought": starts_in_thought,
        }
        find_json("", **self._options)  # a wrong option fails here, not at the first reply

    def parse(self, text: str) -> Any:
        try:
            return parse_json(text, type=self.output_cls, **self._options)
        except InvalidJsonError as error:
            # Callers of the stock parser catch pydantic's own error for a value that does not fit.
            if isinstance(error.__cause__, ValidationError):
                raise error.__cause__ from None
            raise
