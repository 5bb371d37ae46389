import subprocess
import sys

import pytest


def test_import_loads_no_integration():
    names = {"fastparse.integrations", "langchain_core", "llama_index"}
    script = f"import sys, fastparse; print(sorted({names} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("module", "framework", "extra"),
    [("langchain", "langchain_core", "langchain"), ("llama_index", "llama_index", "llama-index")],
)
def test_without_the_framework_the_error_names_the_install_command(module, framework, extra):
    script = f"import sys; sys.modules[{framework!r}] = None; import fastparse.integrations.{module}"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (
        result.stderr.splitlines()[-1]
        == f"ImportError: this integration needs its extra: pip install 'fastparse-llm[{extra}]'"
    )
