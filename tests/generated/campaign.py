"""Checks many generated steps and counts the outcomes. From `tests/`: python -m generated.campaign --help"""

import argparse
import gc
import json
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from time import process_time

from generated.oracle import outcome
from generated.steps import generated
from stepcheck.check.checker import whole_library
from stepcheck.check.settings import RECURSION_LIMIT

CHUNK = 200  # steps between writes to the log
_QUICK_WORDS = 14
_THINNING = 13


def distinct_steps(seed, done, quick):
    steps = (generated(seed, each["number"]) for each in done)
    seen = {key for step in steps for key in (step.identity, step.script)}
    for number in count(done[-1]["number"] + 1 if done else 0):
        step = generated(seed, number)
        keys = {step.identity, step.script}
        if seen.isdisjoint(keys) and (not quick or _is_quick(step) or number % _THINNING == 0):
            seen |= keys
            yield step


def _is_quick(step):
    statements = re.sub(r"(?m)^let .*", "", step.script)
    return len(re.findall(r"\w+", statements)) <= _QUICK_WORDS and not re.search("random|event", step.script)


def record(step):
    started = process_time()
    found = asdict(outcome(step))
    gc.collect(0 if step.number % 1_000 else 2)
    seconds = round(process_time() - started, 4)
    return {"seed": step.seed, "number": step.number, "mutation": step.mutation, **found, "seconds": seconds}


def chunks(seed, wanted, done=(), mapper=map, quick=False):
    """Lists of new records, until there are `wanted` of well-sorted steps, counting those that are `done`."""
    steps = distinct_steps(seed, done, quick)
    wanted -= len(_well_sorted(done))
    while wanted > 0:
        records = list(mapper(record, islice(steps, min(wanted, CHUNK))))
        wanted -= len(_well_sorted(records))
        yield records


def _well_sorted(records):
    return [each for each in records if each["verdict"] != "ill-sorted"]


def faults(records):
    return [f"{generated(each['seed'], each['number'])}{each['fault']}\n" for each in records if each["fault"]]


def summary(records):
    checked = _well_sorted(records)
    counts = Counter((each["verdict"], bool(each["mutation"])) for each in checked)
    confirmed = Counter(each["verdict"] for each in checked if each["confirmed"])
    rows = [f"{'':14}{'true':>9}{'mutated':>9}{'confirmed':>11}"]
    rows += [
        f"{verdict:14}{counts[verdict, False]:9}{counts[verdict, True]:9}{confirmed[verdict] or '':>11}"
        for verdict in sorted({verdict for verdict, _ in counts})
    ]
    return "\n".join([
        *rows,
        f"{len(checked)} distinct steps in {sum(each['seconds'] for each in records):.0f} s of CPU, "
        f"and {len(records) - len(checked)} that the reader refused",
        f"{len(faults(records))} faults",
    ])  # fmt: skip


def _prepare_process():
    sys.setrecursionlimit(RECURSION_LIMIT)
    whole_library()
    gc.freeze()
    gc.disable()  # `record` collects, which takes a fifth less time in all


def main(arguments=None):
    parser = argparse.ArgumentParser(description="Check generated steps against the evaluator.")
    parser.add_argument("--steps", type=int, default=100_000, help="how many distinct, well-sorted steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="how many worker processes; by default, none")
    parser.add_argument("--log", type=Path, help="a file of one JSON line a step; a run with the same file resumes")
    parser.add_argument("--quick", action="store_true", help=f"take one in {_THINNING} of the long or random steps")
    parser.add_argument("--only", type=int, metavar="NUMBER", help="print and check this one step")
    options = parser.parse_args(arguments)
    _prepare_process()
    if options.only is not None:
        step = generated(options.seed, options.only)
        print(step, found := record(step), sep="")
        return int(bool(found["fault"]))
    logged = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    records = [json.loads(line) for line in logged]
    if records and records[0]["seed"] != options.seed:
        parser.error(f"{options.log} is the log of seed {records[0]['seed']}")
    with ExitStack() as stack:
        mapper = map
        if options.jobs:
            mapper = stack.enter_context(ProcessPoolExecutor(options.jobs, get_context("spawn"), _prepare_process)).map
        log = options.log and stack.enter_context(options.log.open("a"))
        print(*faults(records), sep="\n", end="")
        for chunk in chunks(options.seed, options.steps, tuple(records), mapper, options.quick):
            records += chunk
            print(*faults(chunk), sep="\n", end="", flush=True)
            if log:
                print(*map(json.dumps, chunk), sep="\n", file=log, flush=True)
    print(summary(records))
    return int(any(each["fault"] for each in records))


if __name__ == "__main__":
    sys.exit(main())
