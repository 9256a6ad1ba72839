"""Answers one request on the queue "rpc" with its body and headers. Argument: the AMQP port."""

import sys

import pika

with pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", int(sys.argv[1]))) as connection:
    channel = connection.channel()
    channel.queue_declare("rpc", durable=True)
    channel.confirm_delivery()
    _, request, body = next(channel.consume("rpc", auto_ack=True))
    reply = pika.BasicProperties(correlation_id=request.correlation_id, headers=request.headers)
    channel.basic_publish("", request.reply_to, body.upper(), reply)
