"""distant-link.py MEGABITS ROUND_TRIP_MILLIS DEVICE DEVICE: a long, thin cable between two devices.

It does what netem would, which not every kernel has. It passes packets, so TCP itself meets the
delay and the limit. The devices are made in the network namespace in which it runs.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque
from contextlib import suppress

TUNSETIFF, TAP_WITHOUT_HEADER = 0x400454CA, 0x1002
# Like a router, it drops a packet that would have to queue for longer.
MAX_QUEUE_SECONDS = 0.1
# Packets are handed on in batches, so that this program takes little from what is measured.
TICK_SECONDS = 0.001


def make_device(name):
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), TAP_WITHOUT_HEADER))
    return device


class Direction:
    def __init__(self, source, target, bits_per_second, delay_seconds):
        self.source, self.target = source, target
        self.bits_per_second, self.delay_seconds = bits_per_second, delay_seconds
        self.free_at = 0.0
        self.under_way = deque()

    def advance(self, now):
        with suppress(BlockingIOError):
            while packet := os.read(self.source, 2048):
                if self.free_at - now <= MAX_QUEUE_SECONDS:
                    self.free_at = max(self.free_at, now) + 8 * len(packet) / self.bits_per_second
                    self.under_way.append((self.free_at + self.delay_seconds, packet))
        while self.under_way and self.under_way[0][0] <= now:
            with suppress(OSError):  # The device is not up yet.
                os.write(self.target, self.under_way.popleft()[1])


def main():
    megabits, round_trip_millis, *names = sys.argv[1:]
    ends = [make_device(name) for name in names]
    cable = float(megabits) * 1e6, float(round_trip_millis) / 2000
    directions = Direction(*ends, *cable), Direction(*reversed(ends), *cable)
    print("ready", flush=True)
    while True:
        if any(direction.under_way for direction in directions):
            time.sleep(TICK_SECONDS)
        elif sys.stdin in select.select([*ends, sys.stdin], [], [])[0]:
            return  # The program that started it has ended.
        for direction in directions:
            direction.advance(time.monotonic())


if __name__ == "__main__":
    main()
