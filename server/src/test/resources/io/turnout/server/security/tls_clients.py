"""Sends from pika to stomp.py, each logged in by its certificate. Arguments: the PEM files' folder and two ports."""

import os
import queue
import ssl
import sys

import pika
import stomp

os.chdir(sys.argv[1])
AMQP_PORT, STOMP_ADDRESS = int(sys.argv[2]), [("127.0.0.1", int(sys.argv[3]))]
frames = queue.SimpleQueue()


class Listener(stomp.ConnectionListener):
    on_message = on_receipt = on_error = staticmethod(frames.put)


subscriber = stomp.Connection12(STOMP_ADDRESS)
subscriber.set_ssl(STOMP_ADDRESS, key_file="client.key", cert_file="client.pem", ca_certs="ca.pem")
subscriber.set_listener("test", Listener())
subscriber.connect(wait=True)
subscriber.subscribe("/topic/t", "1", headers={"receipt": "r"})
assert frames.get(timeout=60).cmd == "RECEIPT"

context = ssl.create_default_context(cafile="ca.pem")
context.load_cert_chain("client.pem", "client.key")
parameters = pika.ConnectionParameters(
    "127.0.0.1",
    AMQP_PORT,
    credentials=pika.credentials.ExternalCredentials(),
    ssl_options=pika.SSLOptions(context, "127.0.0.1"),
)
with pika.BlockingConnection(parameters) as publisher:
    publisher.channel().basic_publish("amq.topic", "t", b"from pika", pika.BasicProperties(user_id="till"))

message = frames.get(timeout=60)
print(message.body, "as", message.headers["user-id"])
subscriber.disconnect()
