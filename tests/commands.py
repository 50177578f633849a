import subprocess
import sys


def jloe(*arguments, fails=False):
    """Runs the real command. Returns what it said."""
    command = [sys.executable, "-m", "jloe_engine.cli", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert bool(done.returncode) == fails, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr
