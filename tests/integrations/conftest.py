import os

import pytest


@pytest.fixture(autouse=True, scope="module")
def _no_proxy_or_tracing():
    """The frameworks read these from the environment, and would send the tests' traffic elsewhere."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().endswith("_PROXY") or name.startswith(("LANGCHAIN_", "LANGSMITH_", "OPENAI_")):
                patch.delenv(name)
        yield
