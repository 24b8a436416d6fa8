"""Runs PROGRAM on each model of a sweep with HyperQueue: hq-sweep.py PROGRAM FOLDER JOBS CORES.

The outputs go into the working folder, and the time of the submission into its file "submitted".
"""

import sys
import time
from pathlib import Path

from hyperqueue import Job, LocalCluster
from hyperqueue.cluster import WorkerConfig

program, folder, jobs, cores = sys.argv[1:]
with LocalCluster(worker_config=WorkerConfig(cores=int(cores))) as cluster:
    client = cluster.client()
    # One task first, so that the worker has joined when the time starts.
    first = Job()
    first.program(["true"], stdout=None, stderr=None)
    client.wait_for_jobs([client.submit(first)])

    sweep = Job()
    for job in range(1, int(jobs) + 1):
        sweep.program([program, f"{folder}/{job}.mps"], stdout=f"{job}.out", stderr=None)
    Path("submitted").write_text(str(time.time_ns() // 1_000_000))
    succeeded = client.wait_for_jobs([client.submit(sweep)])
sys.exit(0 if succeeded else 1)
