import shlex
import sys

import pytest

from demo import bench
from demo.intake.sources import read_sources
from model.errors import FivewsError

RIVAL = """import gzip, json, sys
for line in gzip.open(sys.argv[1]):
    print(json.dumps({"seconds": len(json.loads(line)["text"])}))"""


@pytest.fixture
def items(tmp_path, brief):
    (tmp_path / "story.txt").write_text(brief, "utf-8")
    return read_sources([str(tmp_path / "story.txt")])


def test_the_stages_make_up_the_whole_and_a_rival_gets_the_same_articles(pipeline, items, brief):
    rival = shlex.join([sys.executable, "-c", RIVAL])
    seconds = {row["work"]: row["mean seconds"] for row in bench.table(pipeline, items, [rival])}
    assert list(seconds) == [*bench.STAGES, "whole reading", "one typed question", rival]
    assert sum(seconds[stage] for stage in bench.STAGES) == pytest.approx(seconds["whole reading"], abs=0.01)
    assert seconds[rival] == len(brief)


@pytest.mark.parametrize("command", ["no-such-program", "false", "echo", "true", "'"])
def test_a_rival_that_fails_is_explained(items, command):
    with pytest.raises(FivewsError, match="failed: it must take"):
        bench.seconds_of(command, list(items))
