"""OUTPUT COMMAND...: run the command, and print its exit status, seconds and peak kilobytes.

A child's peak memory is never reported as less than its parent's, so the parent must be this small.
"""

import os
import sys
import time

output, *command = sys.argv[1:]
streams = [
    (os.POSIX_SPAWN_OPEN, stream, path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    for stream, path in ((1, output), (2, os.devnull))
]
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=streams), 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - started, usage.ru_maxrss)
