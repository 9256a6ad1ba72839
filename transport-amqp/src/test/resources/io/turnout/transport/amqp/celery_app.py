"""A Celery application. Arguments: the port, then "worker" or "client"."""

import sys

from celery import Celery

app = Celery("proof", broker=f"amqp://guest:guest@127.0.0.1:{sys.argv[1]}//", backend="rpc://")
app.conf.update(task_acks_late=True, worker_prefetch_multiplier=1)


@app.task(name="add")
def add(x, y):
    return x + y


@app.task(name="flaky", bind=True)
def flaky(task):
    if task.request.retries < 2:
        raise task.retry(countdown=0)
    return task.request.retries


if sys.argv[2] == "worker":
    app.worker_main(["worker", "--pool=solo", "--concurrency=1", "--loglevel=INFO", "--hostname=proof@test"])
else:
    # The worker holds these unacknowledged, and gets on with others only if it can raise its prefetch.
    for _ in range(3):
        add.apply_async((0, 0), countdown=600)
    print("sum", add.delay(2, 3).get(timeout=30))
    print("chain", (add.s(1, 1) | add.s(10)).delay().get(timeout=30))
    print("retries", flaky.delay().get(timeout=30))
    print("ping", app.control.ping(destination=["proof@test"], timeout=30))
