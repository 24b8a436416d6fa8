"""One host of `distribution/benchmark slow-link`.

benchmark_slow_link.py sink PORT                    takes raw copies
benchmark_slow_link.py send BUNDLE CLUSTER SINK     times what each line of its input names
"""

import socket
import sys
import time
from pathlib import Path
from unittest import mock

from scipy import sparse

import coptcluster as cp
from coptcluster._wire import framing
from coptcluster._wire.bundle import Bundle, Tag


def sink(port):
    with socket.create_server(("", int(port))) as server:
        print("ready", flush=True)
        buffer = bytearray(1 << 20)
        while True:
            with server.accept()[0] as sender:
                total = 0
                while count := sender.recv_into(buffer):
                    total += count
                sender.sendall(str(total).encode())


def copy_raw(arrays, address):
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as connection:
        began = time.perf_counter()
        for array in arrays:
            connection.sendall(array)
        connection.shutdown(socket.SHUT_WR)
        assert int(connection.recv(64)) == sum(array.nbytes for array in arrays)
        return time.perf_counter() - began


def solve(arrays, cluster):
    costs, values, indices, starts, *bounds = arrays
    matrix = sparse.csc_matrix((values, indices, starts), shape=(bounds[0].size, costs.size))
    config = cp.EnvrConfig()
    config.set("Cluster", cluster)
    with cp.Envr(config) as env:
        model = env.createModel()
        model.setParam("Logging", 0)
        began = time.perf_counter()
        model.loadMatrix(costs, matrix, *bounds)
        model.solve()
        seconds = time.perf_counter() - began
        assert model.status == cp.COPT.INFEASIBLE
        return seconds


def solve_plain(arrays, cluster):
    """As a client that does not name the capability."""
    with mock.patch.object(framing, "DEFLATE", "none"):
        return solve(arrays, cluster)


def send(file, cluster, sink_address):
    bundle = Bundle.parse(Path(file).read_bytes())
    matrix = Tag.MATRIX + 2, Tag.MATRIX + 1, Tag.MATRIX
    bounds = Tag.ROW_LOWER, Tag.ROW_UPPER, Tag.COLUMN_LOWER, Tag.COLUMN_UPPER
    arrays = [bundle[tag] for tag in (Tag.COSTS, *matrix, *bounds)]
    ways = {
        "default": lambda: solve(arrays, cluster),
        "plain": lambda: solve_plain(arrays, cluster),
        "raw": lambda: copy_raw(arrays, sink_address),
    }
    print("ready", flush=True)
    for turn, line in enumerate(sys.stdin):
        print(f"turn {turn} took {ways[line.strip()]() * 1000:.3f} ms", flush=True)


if __name__ == "__main__":
    {"sink": sink, "send": send}[sys.argv[1]](*sys.argv[2:])
