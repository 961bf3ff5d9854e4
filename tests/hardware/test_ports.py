"""Opening ports, and what is said when that fails."""

import errno
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import serial

from hardware import LinkError, Robot, VirtualPort, connect
from tests.hardware.parts import Script


@pytest.mark.parametrize("dialect", ["framed", "plain"])
def test_the_virtual_robot(dialect):
    with connect("virtual", dialect) as robot:
        robot.place((2, 0))
        assert [robot.move(direction) for direction in "NW"] == [(2, 1), (1, 1)]
        robot.stop()
        robot.place((0, 1))
        assert robot.move("E") == (1, 1)


def test_a_robot_on_a_socket():
    def serve(server):
        robot = VirtualPort()
        with server.accept()[0] as peer:
            while data := peer.recv(100):
                robot.write(data)
                peer.sendall(robot.read(robot.in_waiting))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, args=[server], daemon=True).start()
        with connect(f"socket://127.0.0.1:{server.getsockname()[1]}") as robot:
            robot.place((0, 0))
            assert robot.move("N") == (0, 1)


def test_a_missing_port(tmp_path):
    with pytest.raises(LinkError, match="There is no port"):
        connect(str(tmp_path / "ttyACM0"))


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_busy_port():
    ends = os.openpty()
    name = os.ttyname(ends[1])
    with serial.Serial(name, exclusive=True), pytest.raises(LinkError, match="Another program"):
        connect(name)
    for end in ends:
        os.close(end)


@pytest.mark.parametrize(
    ("details", "advice"),
    [((errno.EACCES, "denied"), "dialout"), (("'Access is denied.'",), "Another program")],
)
def test_a_port_that_is_denied(monkeypatch, details, advice):
    def refuse(*_, **__):
        raise serial.SerialException(*details)

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(LinkError, match=advice):
        connect("robot")


@pytest.mark.parametrize(
    "arguments",
    [("",), ("nonsense://x",), ("socket://",), ("virtual", "morse"), ("virtual", "plain", 0)],
)
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=r"port|baud|dialect"):
        connect(*arguments)


def test_an_open_that_blocks_can_be_cancelled_and_leaks_no_port(monkeypatch):
    began, release, closed = threading.Event(), threading.Event(), threading.Event()
    port = Script()
    port.close = closed.set
    monkeypatch.setattr(
        serial, "serial_for_url", lambda *_, **__: began.set() or (release.wait(60) and port)
    )
    robot = Robot("robot")
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(robot.open)
        assert began.wait(60)
        robot.request_stop()
        with pytest.raises(LinkError, match="cancelled"):
            opening.result()
    release.set()
    assert closed.wait(60)
    assert port.writes == []
