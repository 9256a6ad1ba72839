"""Takes stomp.py through every frame. Arguments: a port and a version such as 12."""

import queue
import sys

import stomp

PORT, VERSION = int(sys.argv[1]), sys.argv[2]
frames = queue.SimpleQueue()


class Listener(stomp.ConnectionListener):
    on_message = on_receipt = on_error = staticmethod(frames.put)


def take(command):
    frame = frames.get(timeout=60)
    assert frame.cmd == command, frame
    return frame


def ids(message):
    headers = message.headers
    return {"10": [headers["message-id"]], "11": [headers["message-id"], "1"], "12": [headers.get("ack")]}[VERSION]


connection = getattr(stomp, "Connection" + VERSION)([("127.0.0.1", PORT)], auto_decode=False)
connection.set_listener("test", Listener())
connection.connect("guest", "guest", wait=True)

connection.subscribe("/queue/jobs", id="1", ack="client", receipt="subscribed")
take("RECEIPT")
note = "a:b" if VERSION == "10" else "a:b\nc\\d"
connection.send("/queue/jobs", "aborted", transaction=connection.begin("t1"))
connection.abort("t1")
connection.send("/queue/jobs", b"\xff\0\n", headers={"note": note}, transaction=connection.begin("t2"))
connection.commit("t2")

message = take("MESSAGE")
assert (message.body, message.headers["note"]) == (b"\xff\0\n", note), message
if VERSION != "10":
    connection.nack(*ids(message))
    message = take("MESSAGE")
    assert message.headers["redelivered"] == "true", message
connection.ack(*ids(message))
connection.unsubscribe(id="1")
connection.send("/queue/jobs", "left behind")
connection.disconnect(receipt="bye")
take("RECEIPT")
