"""Starting quickly. This module imports nothing heavy, so that it can prepare for what does."""

import gc


def main() -> None:
    # What imports make never dies. Searching it for garbage would slow the start, and now and then stall a slider.
    gc.disable()
    from dashboard import cli

    gc.freeze()
    gc.enable()
    cli.main()
