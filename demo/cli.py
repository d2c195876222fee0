"""The command line. Each command imports what it needs when it runs, so that --help and extract start at once."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from demo import commands
from model.errors import FivewsError

SOURCE_HELP = "an address, - for standard input, or a .txt, .md, .html or .jsonl file, gzipped or not"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def build_parser() -> argparse.ArgumentParser:
    # Suppressed defaults let these stand before or after the command's name.
    models = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    models.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: a GPU where there is one)")
    models.add_argument("--weights", type=Path, metavar="DIR", help="a folder that `fivews train` wrote")
    output = argparse.ArgumentParser(add_help=False)
    output.add_argument("--json", action="store_true", help="print JSON, one line for each result")
    sources = argparse.ArgumentParser(add_help=False, parents=[output])
    sources.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)

    parser = argparse.ArgumentParser(
        prog="fivews",
        description="Explore a news article by its questions. With no command, serves the page.",
        parents=[models],
    )
    parser.add_argument("--version", action="version", version=f"fivews {version('fivews')}")
    parser.add_argument("--host", help="the page's address (default: this machine only)")
    parser.add_argument("--port", type=positive, help="the page's port (default: the first free one from 7860)")
    parser.set_defaults(run=commands.serve)
    named = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(run: commands.Command, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        added = named.add_parser(run.__name__, help=run.__doc__, description=run.__doc__, parents=parents)
        added.set_defaults(run=run)
        return added

    command(commands.extract, sources)

    suggest = command(commands.suggest, sources, models)
    suggest.add_argument("--count", type=positive, default=8, metavar="N", help="the most to give (default: 8)")
    suggest.add_argument("--focus", choices=("broad", "facts"), default="broad", help="passages, or names and numbers")

    ask = command(commands.ask, sources, models)
    ask.add_argument("-q", "--question", action="append", help="may be repeated (default: each row's own questions)")

    votes = command(commands.votes, sources, models)
    votes.add_argument(
        "-q", "--question", action="append", help="tallied over all sources (default: each row's own, over that row)"
    )

    train = command(commands.train, output, models)
    train.add_argument("data", type=Path, metavar="DATA", help="a data folder, as docs/training.md describes")
    train.add_argument("--out", type=Path, default=Path("fivews-weights"), metavar="DIR", help="default: %(default)s")
    train.add_argument("--only", choices=commands.TRAINED, help="train one part (default: each in turn)")
    train.add_argument("--steps", type=positive, metavar="N", help="default: see docs/training.md")
    train.add_argument("--rate", type=float, help="scales the learning rates (default: see docs/training.md)")
    train.add_argument("--batch", type=positive, metavar="TOKENS", help="default: about 2,000, which suits a CPU")
    train.add_argument("--from-scratch", action="store_true", help="start from the backbones, not from trained weights")
    train.add_argument("--preset", choices=("news", "paper"), default="news", help="which generator (default: news)")

    evaluate = command(commands.evaluate, output, models)
    evaluate.add_argument("data", type=Path, metavar="DATA", help="a data folder, as docs/training.md describes")
    evaluate.add_argument("--paper", action="store_true", help="make the paper's tables instead of the product's")
    evaluate.add_argument("--only", choices=commands.EVALUATED + commands.FROM_THE_PAPER, help="make one table")
    evaluate.add_argument(
        "--out",
        type=Path,
        default=Path("fivews-figures"),
        metavar="DIR",
        help="for plots and checkpoints (default: %(default)s)",
    )
    evaluate.add_argument("--first", type=positive, metavar="N", help="use only the first N articles of each file")

    bench = command(commands.bench, sources, models)
    bench.add_argument("--first", type=positive, metavar="N", help="use only the first N articles")
    bench.add_argument("--against", action="append", default=[], metavar="COMMAND", help="see docs/performance.md")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv, argparse.Namespace(device=None, weights=None))
    try:
        return arguments.run(arguments)
    except FivewsError as error:
        print(f"fivews: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as with `| head`; Python would complain again while flushing at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


if __name__ == "__main__":
    sys.exit(main())
