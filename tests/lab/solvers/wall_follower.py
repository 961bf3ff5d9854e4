"""Keeps its left hand on the wall."""


def ask(command):
    print(command, flush=True)
    return input()


while True:
    if ask("wallLeft") == "false":
        ask("turnLeft")
    while ask("wallFront") == "true":
        ask("turnRight")
    ask("moveForward")
