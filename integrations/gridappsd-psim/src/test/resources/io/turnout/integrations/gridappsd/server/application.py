"""Sends the frames that gridappsd-python sends. Arguments: a port and a scenario."""

import base64
import json
import queue
import random
import sys
from datetime import datetime

import stomp

PORT = int(sys.argv[1])
USER, PASSWORD = "app_user", "1234App"
MODELS = "goss.gridappsd.process.request.data.powergridmodel"
SIMULATION = "/topic/goss.gridappsd.simulation."


class Client(stomp.ConnectionListener):
    """Like the real one, it dispatches on the destination and draws ids at random."""

    ids = random.Random(5)

    def __init__(self, login, passcode):
        self.token = login
        self.inboxes = {}
        self.errors = queue.SimpleQueue()
        self.receipts = queue.SimpleQueue()
        self.connection = stomp.Connection12([("127.0.0.1", PORT)], heartbeats=(10000, 10000))
        self.connection.set_listener("client", self)
        self.connection.connect(login, passcode, wait=True)

    def on_message(self, frame):
        self.inboxes[frame.headers["destination"]].put(frame)

    def on_receipt(self, frame):
        self.receipts.put(frame)

    def on_error(self, frame):
        print(frame.body, file=sys.stderr)
        self.errors.put(frame)

    def subscribe(self, destination):
        inbox = self.inboxes[destination] = queue.SimpleQueue()
        self.connection.subscribe(destination, id=str(self.ids.randint(1, 1000000)), ack="auto")
        return inbox

    def send(self, destination, body, **headers):
        headers.update(GOSS_HAS_SUBJECT=True, GOSS_SUBJECT=self.token)
        self.connection.send(destination, json.dumps(body), headers=headers)

    def ask(self, destination, body, stamp):
        reply_to = f"/temp-queue/response.{stamp}"
        inbox = self.subscribe(reply_to)
        self.send(destination, body, **{"reply-to": reply_to})
        return inbox


def take(inbox):
    return inbox.get(timeout=60)


def token_for(credentials, reply_to=None):
    client = Client(USER, PASSWORD)
    reply_to = reply_to or f"temp.token_resp.{USER}-{datetime.now()}"
    inbox = client.subscribe("/queue/" + reply_to)
    client.connection.send(
        "/topic/pnnl.goss.token.topic", base64.b64encode(credentials.encode()), headers={"reply-to": reply_to}
    )
    token = take(inbox).body
    client.connection.disconnect(receipt="done")
    take(client.receipts)
    return token


def log_in():
    token = token_for(f"{USER}:{PASSWORD}")
    print(token)
    return Client(token, "")


def conversation():
    app = log_in()
    request = {"requestType": "QUERY_MODEL_NAMES", "resultFormat": "JSON"}
    answer = json.loads(take(app.ask(MODELS, request, "20270103Jan2637025")).body)
    assert "ieee123" in answer["data"]["modelNames"], answer

    inputs = app.subscribe(SIMULATION + "input.42")
    outputs = app.subscribe(SIMULATION + "output.42")

    def step(simulation, time):
        message = {"timestamp": time, "forward_differences": [{"object": "switch", "value": time}]}
        app.send(SIMULATION + "input." + simulation, {"command": "update", "input": {"message": message}})

    for time in range(3):
        step("41", time)
        step("42", time)
    live = [take(outputs).body for _ in range(3)]
    assert [json.loads(body)["message"]["measurements"]["switch"]["value"] for body in live] == [0, 1, 2], live
    assert take(inputs).headers["GOSS_SUBJECT"] == USER

    replayed = log_in().subscribe(SIMULATION + "output.42?x-stream-offset=first")
    assert [take(replayed).body for _ in live] == live
    step("42", 3)
    assert take(replayed).body == take(outputs).body


def refusals():
    for credentials in (f"{USER}:wrong", "system:manager", "no colon"):
        assert token_for(credentials) == "authentication failed", credentials
    token = token_for(f"{USER}:{PASSWORD}")
    print(token)
    for login, passcode in ((token[:-8] + "AAAAAAAA", ""), (token, "x"), ("authentication failed", "")):
        try:
            Client(login, passcode)
        except stomp.exception.ConnectFailedException:
            continue
        raise AssertionError(f"logged in as {login}")


def tidiness():
    print(token_for(f"{USER}:{PASSWORD}", "temp.token_resp.once"))
    client = Client(USER, PASSWORD)
    client.subscribe("/amq/queue/temp.token_resp.once")
    assert "NOT_FOUND" in take(client.errors).body


globals()[sys.argv[2]]()
