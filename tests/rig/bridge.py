"""The process that stands for a mock server: it joins its stdio to the test's socket.

The first line that it sends says how it was started.
"""

import json
import os
import socket
import sys
import threading


def pass_input(test):
    while data := os.read(0, 1 << 20):
        test.sendall(data)
    test.shutdown(socket.SHUT_WR)


def main():
    test = socket.socket(socket.AF_UNIX)
    test.connect(sys.argv[1])
    start = {"pid": os.getpid(), "args": sys.argv[2:], "env": dict(os.environ), "cwd": os.getcwd()}
    test.sendall(json.dumps(start).encode() + b"\n")
    threading.Thread(target=pass_input, args=[test], daemon=True).start()
    try:
        while data := test.recv(1 << 20):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    finally:
        os._exit(0)


main()
