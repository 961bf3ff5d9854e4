"""Starts mazebot, from a checkout or as the installed command."""


def main() -> None:
    from simulator.cli import run  # not at the top: compare's workers import this file too

    run()


if __name__ == "__main__":
    main()
