package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Arrival;

/** The rule by which a dead letter enters the queues that it was routed to. */
@FunctionalInterface
interface Admission {
    /** Returns false if the queue does not get the message. */
    boolean offer(Queue queue, Arrival arrival);
}
