package io.turnout.engine;

/** Told when a queue refuses an event that was published in this process, as a network publisher is by a nack. */
@FunctionalInterface
public interface RefusalListener {
    /**
     * Takes one refusal, on the thread of the queue's server, so it must neither wait nor publish. Other queues and
     * subscribers may have taken the event, which is valid only during this call.
     */
    void onRefused(Event event, String queue);
}
