"""Checks a router frame by frame. Arguments: its address, and its home if it uses CURVE."""
import base64
import json
import pathlib
import sys

import zmq
from zmq.utils.monitor import recv_monitor_message

address, home = sys.argv[1:3]
context = zmq.Context()


def key(file, name):
    return base64.urlsafe_b64decode(json.loads(pathlib.Path(home, file).read_text())[name] + "=")


class Peer:
    def __init__(self, identity, owner=None):
        self.socket = context.socket(zmq.DEALER)
        self.socket.identity = identity.encode()
        self.socket.rcvtimeo = 30_000
        self.socket.linger = 0
        self.socket.heartbeat_ivl = 20  # ZMTP's own PING, between the frames of all that follows
        self.socket.heartbeat_timeout = 30_000
        if home:
            keys = f"keystores/{owner or identity}/keystore.json"
            self.socket.curve_serverkey = key("keystore", "public")
            self.socket.curve_publickey = key(keys, "public")
            self.socket.curve_secretkey = key(keys, "secret")
        self.losses = self.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self.losses.rcvtimeo = 30_000
        self.socket.connect(address)

    def await_loss(self):
        recv_monitor_message(self.losses)

    def close(self):
        self.socket.disable_monitor()
        self.losses.close()
        self.socket.close()

    def send(self, *frames):
        self.socket.send_multipart([frame.encode("latin-1") for frame in frames])

    def receive(self):
        return [frame.decode("latin-1") for frame in self.socket.recv_multipart()]

    def ask(self, subsystem, *args, peer=""):
        self.send(peer, "VIP1", "", "7", subsystem, *args)
        answer = self.receive()
        expect(answer[3], "7")
        return answer[4:]


def expect(actual, expected):
    assert actual == expected, f"{actual!r} != {expected!r}"


one = Peer("one")
expect(one.ask("hello", "hello"), ["hello", "welcome", "1.0", "router", "one"])
two = Peer("two")
expect(two.ask("ping", "drop", "x"), ["ping", "pong", "x"])
expect(one.receive(), ["", "VIP1", "", "", "peerlist", "add", "two"])
expect(one.ask("peerlist", "list"), ["peerlist", "listing", "java", "one", "two"])
expect(one.ask("peerlist"), ["peerlist", "error", "missing operation"])
expect(one.ask("query", "instance-name"), ["query", "", "site"])
expect(one.ask("query", "addresses"), ["query", "", json.dumps([address])])
expect(one.ask("teleport"), ["error", "93", "Protocol not supported", "", "teleport"])
expect(one.ask("RPC", "{}", peer="nobody"), ["error", "113", "No route to host", "nobody", "RPC"])

# Frames pass unchanged, but for the sender's name, whatever user it claims.
odd = ["007", "1.50", "", "\x00\xff", '{ "a" : 1 }', "long" * 100_000]
one.send("two", "VIP1", "java", "42", "custom", *odd)
expect(two.receive(), ["one", "VIP1", "one", "42", "custom", *odd])

request = {"jsonrpc": "2.0", "id": 1.5, "method": "add", "params": {"*args": [2], "**kwargs": {"b": 3}}}
expect(json.loads(one.ask("RPC", json.dumps(request), peer="java")[1]), {"jsonrpc": "2.0", "id": 1.5, "result": 5})

for prefix in "dev", "devices/":
    expect(two.ask("pubsub", "subscribe", json.dumps({"prefix": prefix, "bus": ""})), ["pubsub", "request_response", "\x01"])
envelope = {"bus": "", "headers": {}, "message": [1]}
for claim in {}, {"sender": "java"}:
    expect(one.ask("pubsub", "publish", "devices/x", json.dumps(envelope | claim))[2], "\x01\0\0\0")
    delivery = two.receive()
    expect(delivery[4:7], ["pubsub", "publish", "devices/x"])
    expect(json.loads(delivery[7]), envelope | {"sender": "one"})
expect(one.ask("pubsub", "publish", "devices/x", json.dumps(envelope | {"bus": "other"}))[2], "\0\0\0\0")
two.ask("pubsub", "unsubscribe", json.dumps({"internal": {"prefix": ["dev"], "bus": ""}}))
listing = json.dumps({"prefix": "", "bus": "", "subscribed": True, "reverse": False})
expect(json.loads(two.ask("pubsub", "list", listing)[2]), [["", "devices/", True]])
two.send("", "VIP1", "", "", "pubsub", "synchronize", "connected", json.dumps({"subscriptions": {"internal": {"": ["a"]}}}))
expect(json.loads(two.ask("pubsub", "list", listing)[2]), [["", "a", True]])

for malformed in (
    ["two"],
    ["", "VIP1", ""],
    ["two", "VIP2", "", "7", "ping"],
    ["two", "VIP1", "", "7", ' "pubsub"', "publish", "a", json.dumps(envelope | {"sender": "java"})],
    ["two", "VIP1", "", "7", "[]"],
    ["two", "VIP1", "", "7", "{}"],
    ["", "VIP1", "", "7", "pubsub"],
    ["", "VIP1", "", "7", "pubsub", "publish", "a"],
    ["", "VIP1", "", "7", "pubsub", "publish", "a", '{"bus": "", "headers": {}, "message": '],
    ["", "VIP1", "", "7", "pubsub", "publish", "a", '{"bus": "", "headers": {}, "message": ' + "[" * 5000],
    ["", "VIP1", "", "7", "pubsub", "subscribe", "[]"],
):
    one.send(*malformed)
    expect(one.receive()[4:6], ["error", "22"])
too_many = json.dumps({"prefix": [f"p{number}" for number in range(100_001)], "bus": ""})
expect(one.ask("pubsub", "subscribe", too_many)[:3], ["error", "22", "an agent has at most 100000 subscriptions"])
expect(two.ask("ping", "ping"), ["ping", "pong"])

two.close()
expect(one.receive()[4:], ["peerlist", "drop", "two"])

# A message over the limit, in one frame or in many, ends its own connection alone.
for frames in 1, 17:
    two = Peer("two")
    two.ask("ping", "ping")
    expect(one.receive()[4:], ["peerlist", "add", "two"])
    two.send("", "VIP1", "", "7", "ping", *["x" * (17 * 1024 * 1024 // frames)] * frames)
    expect(one.receive()[4:], ["peerlist", "drop", "two"])
    two.close()

# VOLTTRON's agents would read this identity as JSON, and so as another's.
quoted = Peer('"java"', owner="one")
quoted.await_loss()
quoted.close()
if home:
    admin = Peer("admin", owner="one")
    expect(admin.ask("ping", "ping", peer="java")[:2], ["error", "13"])
    admin.close()
    expect(one.ask("pubsub", "publish", "a", json.dumps(envelope), peer="java")[:2], ["error", "13"])

    # An agent that connects while auth.json is half written gets in once it is whole.
    auth = pathlib.Path(home, "auth.json")
    whole = auth.read_text()
    auth.write_text(whole[:20])
    two = Peer("two")
    two.await_loss()
    auth.write_text(whole)
    expect(two.ask("ping", "ping"), ["ping", "pong"])
    two.close()
one.close()
print("ok")
