"""The process that stands for a host: it owns a shim's pipes, and copies bytes to and fro."""

import os
import subprocess
import sys
import threading


def copy(source, sink):
    try:
        while data := os.read(source, 1 << 16):
            os.write(sink, data)
    finally:
        os._exit(0)


shim = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
threading.Thread(target=copy, args=[0, shim.stdin.fileno()]).start()
copy(shim.stdout.fileno(), 1)
