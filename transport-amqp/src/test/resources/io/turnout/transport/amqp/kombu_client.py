"""Uses a priority queue, compression and requeueing through kombu, and prints what it sees."""

import sys

from kombu import Connection, Exchange, Queue

queue = Queue("jobs", Exchange("work", "topic"), "job.#", max_priority=9)
url = f"amqp://guest:guest@127.0.0.1:{sys.argv[1]}//"
with Connection(url, transport_options={"confirm_publish": True}) as connection:
    producer = connection.Producer(exchange=queue.exchange, compression="zlib")
    for priority in (1, 7, 4):
        producer.publish({"priority": priority}, routing_key="job.new", priority=priority, declare=[queue])

    done = []

    def on_message(body, message):
        if message.delivery_info["redelivered"]:
            done.append(body["priority"])
            message.ack()
        else:
            message.requeue()

    with connection.Consumer(queue, callbacks=[on_message], prefetch_count=1):
        while len(done) < 3:
            connection.drain_events(timeout=30)
    print(done)
