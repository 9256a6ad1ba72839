"""A libzmq ROUTER that sends each message back. Arguments: its address, and its home if it uses CURVE."""
import base64
import json
import pathlib
import sys

import zmq

address, home = sys.argv[1:3]
socket = zmq.Context().socket(zmq.ROUTER)
socket.heartbeat_ivl = 20
socket.heartbeat_timeout = 30_000
if home:
    socket.curve_server = True
    socket.curve_secretkey = base64.urlsafe_b64decode(json.loads(pathlib.Path(home, "keystore").read_text())["secret"] + "=")
socket.bind(address)
print("ready")
while True:
    identity, *frames = socket.recv_multipart()
    socket.send_multipart([identity, *frames, identity])
