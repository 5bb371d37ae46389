from typing import Any, final

@final
class TagTree:
    @property
    def truncated(self) -> bool: ...

def restore_tree(text: str, elements: list[Any]) -> TagTree: ...
