"""Usage: terminal.py FILE COMMAND...

Runs the command on a terminal, types a line, and presses Ctrl-C once tests/trace/signals has written
the file. Prints what appeared on the terminal.
"""
import os
import pty
import signal
import sys
import termios
import time

signal.alarm(10)
child, terminal = pty.fork()
if child == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.argv[2], sys.argv[2:])

modes = termios.tcgetattr(terminal)
modes[1] &= ~termios.ONLCR
modes[3] = modes[3] & ~termios.ECHO | termios.NOFLSH
termios.tcsetattr(terminal, termios.TCSANOW, modes)
os.write(terminal, b"typed\n")
while not os.path.exists(sys.argv[1]):
    time.sleep(0.01)
os.write(terminal, b"\x03")
time.sleep(0.15)
os.kill(child, signal.SIGRTMIN)
try:
    while text := os.read(terminal, 4096):
        sys.stdout.buffer.write(text)
except OSError:
    pass  # Linux reports the end of a terminal as an error.
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
