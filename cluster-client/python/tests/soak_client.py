"""A process of Python clients for the soak: the twin of SoakClient.java, which describes it."""

import random
import re
import sys
import threading
import traceback
from pathlib import Path

import coptcluster as cp
from coptcluster._modelling.results import status_name

END = threading.Event()
PRINTING = threading.Lock()


def say(*words):
    with PRINTING:
        print(" ".join(map(str, words)).replace("\n", " "), ";", flush=True)


def limits(puzzle):
    endless = re.fullmatch(r"endless(\d+)\.lp", puzzle)
    return {"TimeLimit": int(endless[1])} if endless else {}


def solve(config, puzzle, chance):
    with cp.Envr(config) as env:
        model = env.createModel(puzzle)
        for name, value in {"LogToConsole": 0, **limits(puzzle)}.items():
            model.setParam(name, value)
        model.read(puzzle)
        for _ in range(chance.randint(1, 2)):
            bonus = model.getVar(0).ub = chance.randrange(1000)
            try:
                model.solve()
            except cp.CoptError as error:
                say("failed solve", error.retcode, error.message)
                return
            solution = [model.objval, *model.getValues()] if model.hassol else []
            say("answer session", puzzle, bonus, status_name(model.status), *solution)


def submit(config, puzzle):
    queue = cp.BatchQueue(config)
    job = queue.submit(puzzle, limits(puzzle))
    say("submitted", puzzle, job)
    end = queue.waitFor(job)
    if end.status == "FAILED":
        say("abandoned", job, end.remark)
    else:
        solution = [end.objval, *queue.getValues(job).values()] if end.hassol else []
        say("answer batch", puzzle, 0, end.status, *solution)


def work(chance, servers):
    puzzles = sorted(file.name for file in Path().glob("*.lp"))
    while not END.wait(chance.uniform(0, 4)):
        batch, puzzle = chance.randrange(3) == 0, chance.choice(puzzles)
        config = cp.EnvrConfig()
        config.set("Cluster", ";".join(chance.sample(servers, len(servers))))
        config.set("WaitTime", "30")
        config.set("Failovers", "10")
        config.set("NoBanner", "1")
        try:
            if batch:
                submit(config, puzzle)
            else:
                solve(config, puzzle, chance)
        except cp.CoptError as error:
            say("failed", "batch" if batch else "session", error.retcode, error.message)
        except Exception:
            say("crashed", traceback.format_exc())


def main(seed, count, *servers):
    clients = [
        threading.Thread(target=work, args=(random.Random(f"{seed}/{number}"), servers))
        for number in range(int(count))
    ]
    for client in clients:
        client.start()
    sys.stdin.read()
    END.set()
    for client in clients:
        client.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
