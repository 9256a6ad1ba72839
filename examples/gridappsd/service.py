"""A small stand-in for GridAPPS-D's platform services, on stomp.py 8.

It answers QUERY_MODEL_NAMES, and plays a simulation that answers each input
with one output, which reports the values that the inputs have set so far.

    python3 service.py [PORT]
"""

import json
import os
import sys
import threading
from collections import defaultdict

import stomp

MODEL_REQUESTS = "/queue/goss.gridappsd.process.request.data.powergridmodel"
SIMULATION_INPUT = "/topic/goss.gridappsd.simulation.input."
SIMULATION_OUTPUT = "/topic/goss.gridappsd.simulation.output."
MODEL_NAMES = ["ieee13nodeckt", "ieee123", "ieee8500"]


class Service(stomp.ConnectionListener):
    def __init__(self, connection):
        self.connection = connection
        self.measurements = defaultdict(dict)
        self.disconnected = threading.Event()

    def on_message(self, frame):
        destination = frame.headers["destination"]
        try:
            body = json.loads(frame.body)
            if destination == MODEL_REQUESTS:
                self.answer(frame.headers, body)
            else:
                self.simulate(destination.removeprefix(SIMULATION_INPUT), body)
        except (ValueError, KeyError, TypeError) as fault:
            print(f"skipped a message on {destination}: {fault!r}", file=sys.stderr)

    def answer(self, headers, request):
        print(f"{headers.get('GOSS_SUBJECT')} asks for {request['requestType']}", flush=True)
        if request["requestType"] == "QUERY_MODEL_NAMES":
            response = {"data": {"modelNames": MODEL_NAMES}, "responseComplete": True}
        else:
            response = {"error": {"message": "this service knows only QUERY_MODEL_NAMES"}}
        self.connection.send(headers["reply-to"], json.dumps(response))

    def simulate(self, simulation_id, command):
        message = command["input"]["message"]
        measurements = self.measurements[simulation_id]
        for difference in message["forward_differences"]:
            mrid = difference["object"]
            measurements[mrid] = {"measurement_mrid": mrid, "value": difference["value"]}
        output = {"timestamp": message["timestamp"], "measurements": measurements}
        self.connection.send(
            SIMULATION_OUTPUT + simulation_id,
            json.dumps({"simulation_id": simulation_id, "message": output}),
        )

    def on_receipt(self, frame):
        print("ready", flush=True)

    def on_error(self, frame):
        print(frame.headers["message"], file=sys.stderr)

    def on_disconnected(self):
        self.disconnected.set()


def main():
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 61613
    connection = stomp.Connection12([("127.0.0.1", port)], heartbeats=(10000, 10000))
    service = Service(connection)
    connection.set_listener("service", service)
    connection.connect(
        os.environ.get("GRIDAPPSD_USER", "system"),
        os.environ.get("GRIDAPPSD_PASSWORD", "manager"),
        wait=True,
    )
    connection.subscribe(MODEL_REQUESTS, id="models")
    connection.subscribe(SIMULATION_INPUT + "*", id="inputs", receipt="subscribed")
    service.disconnected.wait()


if __name__ == "__main__":
    main()
