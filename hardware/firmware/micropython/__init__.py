"""The MicroPython firmware. The host and the virtual robot import its protocol.py."""
