"""The node's addresses, and TCP relays between its network namespace and the host's.

No interface or route joins the two. A relay is a process that holds a socket in each and copies bytes between them.
"""

import ctypes
import os
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

NODE_ADDRESS = "10.88.0.1"
POD_RANGE = "10.88.0.0/24"
SERVICE_RANGE = "10.96.0.0/16"
API_SERVICE_ADDRESS = "10.96.0.1"
BRIDGE = "cni0"
CLUSTER_DOMAIN = "cluster.local"
# Where pods find the Pingdom stand-in, at the node's address.
PINGDOM_PORT = 8031

_CLONE_NEWNET = 0x40000000
_CONNECT_SECONDS = 10

Address = tuple[str, int]


def socket_in_namespace_of(pid: int) -> socket.socket:
    """A new TCP socket in that process's network namespace. A socket stays in the namespace where it was made."""

    def enter_and_create() -> socket.socket:
        with Path(f"/proc/{pid}/ns/net").open("rb") as namespace:
            # os.setns needs Python 3.12.
            if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return socket.socket()

    # setns moves only the calling thread, and this thread ends here.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(enter_and_create).result()


class Relay:
    """Connects each client of the listener to the target, from a socket that `new_socket` makes."""

    def __init__(self, listener: socket.socket, new_socket: Callable[[], socket.socket], target: Address) -> None:
        self._listener, self._new_socket, self._target = listener, new_socket, target
        self.port: int = listener.getsockname()[1]
        threading.Thread(target=self._accept, name=f"relay to {target}", daemon=True).start()

    @classmethod
    def into_node(cls, init_pid: int, target: Address, port: int = 0) -> "Relay":
        """From a port of the host's loopback interface to an address in the node's network."""
        return cls(socket.create_server(("127.0.0.1", port)), lambda: socket_in_namespace_of(init_pid), target)

    @classmethod
    def out_of_node(cls, init_pid: int, port: int, target: Address) -> "Relay":
        """From a port at the node's address to one address of the host."""
        listener = socket_in_namespace_of(init_pid)
        listener.bind((NODE_ADDRESS, port))
        listener.listen()
        return cls(listener, socket.socket, target)

    def close(self) -> None:
        # Closing alone would not wake the thread that waits in accept.
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with suppress(OSError), client, self._new_socket() as server:
            server.settimeout(_CONNECT_SECONDS)
            server.connect(self._target)
            server.settimeout(None)
            requests = threading.Thread(target=_copy, args=(client, server), daemon=True)
            requests.start()
            _copy(server, client)
            requests.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
