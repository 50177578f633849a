import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from jloe_engine.cli import main


def jloe(*arguments, fails=False, apart=False, **process):
    """Runs the command, and returns what it said. `apart` gives it a process, with `subprocess.run`'s options."""
    words = list(map(str, arguments))
    status, said = _in_a_process(words, **process) if apart else _here(words, **process)
    assert bool(status) == fails, said
    assert "Traceback" not in said
    return said


def _in_a_process(words, **process):
    done = subprocess.run([sys.executable, "-m", "jloe_engine.cli", *words], capture_output=True, **process)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def _here(words):
    status = None
    streams = out, err = [io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2)]
    with patch.object(sys, "argv", ["jloe", *words]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as ending:
            status = ending.code
    if isinstance(status, str):  # which the interpreter would print
        print(status, file=err)
    return status, b"".join(stream.buffer.getvalue() for stream in streams).decode()
