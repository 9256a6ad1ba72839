"""Uses confirms, returns, typed headers and a consumer through pika, and prints what it sees."""

import datetime
import decimal
import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", int(sys.argv[1])))
channel = connection.channel()
channel.confirm_delivery()
queue = channel.queue_declare("", exclusive=True).method.queue
channel.queue_bind(queue, "amq.topic", "pika.*")

headers = {
    "big": 2**40,
    "decimal": decimal.Decimal("3.14"),
    "nested": {"list": [1, "two", None, True]},
    "raw": b"\x00\xff",
    "time": datetime.datetime(2001, 2, 3),
}
channel.basic_publish("amq.topic", "pika.out", "Þórður".encode(), pika.BasicProperties(headers=headers))
try:
    channel.basic_publish("amq.direct", "nowhere", b"lost", mandatory=True)
except pika.exceptions.UnroutableError as error:
    print("returned", error.messages[0].method.reply_code)

deliveries = channel.consume(queue)
method, properties, body = next(deliveries)
print(method.routing_key, "intact:", properties.headers == headers and body.decode() == "Þórður")
channel.basic_ack(method.delivery_tag)

print("ready")
method, properties, body = next(deliveries)
print(method.routing_key, body.decode())
connection.close()
