"""The real consumer and hub, on an event loop that turns only while a test waits.

Work meant for a thread is done between turns, in the test's own thread and transaction.
"""

import asyncio
import gzip
import json
import time

from game.asgi import SOCKETS
from tests.support.pda_model import PdaModel
from tests.support.services import PATIENCE_SECONDS


class SocketRig:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self._jobs = []

    async def in_thread(self, pool, work, *arguments):
        future = self.loop.create_future()
        self._jobs.append((future, work, arguments))
        return await future

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "What the test waits for never happened."
            self.loop.run_until_complete(asyncio.sleep(0))
            while self._jobs:
                future, work, arguments = self._jobs.pop(0)
                try:
                    future.set_result(work(*arguments))
                except Exception as error:
                    future.set_exception(error)

    def open(self, query="", path="/ws/pda/", **headers):
        """Returns once the handshake is answered, whichever way."""
        socket = Socket(self, path, query, {"host": "testserver", **headers})
        self.until(lambda: socket.accepted or socket.close_code)
        return socket

    def join(self, player):
        socket = self.open(authorization=f"Bearer {player.token}")
        self.until(lambda: socket.pda.state)
        return socket

    def close(self):
        while tasks := asyncio.all_tasks(self.loop):
            for task in tasks:
                task.cancel()
            self.loop.run_until_complete(asyncio.wait(tasks, timeout=0.1))
        self.loop.close()


class Socket:
    def __init__(self, rig, path, query, headers):
        self.accepted, self.close_code = False, None
        self.frames, self.messages, self.pda = [], [], PdaModel()
        self._inbox = asyncio.Queue()
        self._inbox.put_nowait({"type": "websocket.connect"})
        scope = {
            "type": "websocket",
            "path": path,
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        self._task = rig.loop.create_task(SOCKETS[scope["path"]](scope, self._inbox.get, self._hear))

    def send(self, frame):
        frame = json.dumps(frame) if isinstance(frame, dict) else frame
        self._inbox.put_nowait(
            {"type": "websocket.receive", "bytes" if isinstance(frame, bytes) else "text": frame}
        )

    def hang_up(self):
        self._inbox.put_nowait({"type": "websocket.disconnect", "code": 1000})

    def heard(self, kind):
        return [message for message in self.messages if message["type"] == kind]

    async def _hear(self, event):
        if event["type"] == "websocket.accept":
            self.accepted = True
        elif event["type"] == "websocket.close":
            self.close_code = event.get("code", 1000)
            self.hang_up()
        else:
            messages = json.loads(event.get("text") or gzip.decompress(event["bytes"]))
            self.frames.append(event.get("text") or event["bytes"])
            self.messages += messages
            self.pda.receive(messages)
