"""What the machine's loopback and disk can do from the server's core, with no database in the way."""

import mmap
import multiprocessing
import os
import socket
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .options import Options

SECONDS = 2
PIECE_BYTES = 1 << 20
BLOCK_BYTES = 4096
FILE_BYTES = 256 << 20
WRITERS = 4


@dataclass(frozen=True)
class Limits:
    socket_bytes: float
    """A second, over one connection, in the faster direction."""
    disk_bytes: float
    """A second, in direct and synced writes over blocks that the file has already."""
    sync_p90_us: float
    """For one such write of a block."""


def measure(options: Options) -> Limits:
    """Call it from the client's core."""
    options.data_dir.mkdir(parents=True, exist_ok=True)
    with multiprocessing.get_context("fork").Pool(1, os.sched_setaffinity, (0, options.cores[-1:])) as server:

        def loopback(server_sends: bool) -> float:
            with socket.create_server((options.address(1), 0)) as listener:
                server.apply_async(_dial, (listener.getsockname(), server_sends))
                return _stream(listener.accept()[0], not server_sends)

        return Limits(max(loopback(True), loopback(False)), *server.apply(_disk, (options,)))


def _dial(address: tuple[str, int], sends: bool) -> None:
    _stream(socket.create_connection(address), sends)


def _stream(connection: socket.socket, sends: bool) -> float:
    piece, moved, began = bytearray(PIECE_BYTES), 0, time.monotonic()
    with connection:
        while sends and time.monotonic() < began + SECONDS:
            moved += connection.send(piece)
        while not sends and (count := connection.recv_into(piece)):
            moved += count
    return moved / (time.monotonic() - began)


def _disk(options: Options) -> tuple[float, float]:
    # An anonymous map is aligned, as direct I/O needs.
    with tempfile.NamedTemporaryFile(dir=options.data_dir) as file, mmap.mmap(-1, PIECE_BYTES) as piece:
        piece.write(os.urandom(PIECE_BYTES))
        direct = os.open(file.name, os.O_WRONLY | os.O_DIRECT | os.O_DSYNC)

        def write(number: int, length: int = PIECE_BYTES) -> None:
            os.pwrite(direct, memoryview(piece)[:length], number * length % FILE_BYTES)

        for number in range(FILE_BYTES // PIECE_BYTES):
            write(number)
        with ThreadPoolExecutor(WRITERS) as writers:
            runs = writers.map(lambda first: _timed(lambda number: write(first + number * WRITERS)), range(WRITERS))
            rate = sum(PIECE_BYTES * len(times) / sum(times) for times in runs)
        syncs = sorted(_timed(lambda number: write(number, BLOCK_BYTES)))
        os.close(direct)
    return rate, syncs[len(syncs) * 9 // 10] * 1e6


def _timed(step: Callable[[int], None]) -> list[float]:
    times = [time.monotonic()]
    while times[-1] < times[0] + SECONDS:
        step(len(times))
        times.append(time.monotonic())
    return [end - start for start, end in zip(times, times[1:])]
