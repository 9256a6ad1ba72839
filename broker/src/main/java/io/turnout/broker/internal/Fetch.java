package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.NOT_IMPLEMENTED;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Receiver;
import java.util.concurrent.TimeUnit;

/** Takes one message from a queue on request, as AMQP's {@code basic.get} does. */
final class Fetch {
    /** A get cannot be answered later, so in the rare case that the journal is behind, this is the one wait there is. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private Fetch() {}

    static boolean one(Queue queue, Deliveries deliveries, boolean noAck, Receiver receiver) {
        if (queue.settings.stream) {
            throw new BrokerException(NOT_IMPLEMENTED, "basic.get not supported by stream " + queue);
        }
        queue.renewLease();
        Contents contents = queue.contents;
        long start = System.nanoTime();
        for (long head = contents.head(); head != Contents.NONE; head = contents.head()) {
            if (queue.expireIfDue(head)) {
                continue;
            }
            Message message = contents.load(head);
            if (message == null) {
                if (System.nanoTime() - start > PATIENCE_NANOS) {
                    return false;
                }
                Thread.onSpinWait();
            } else if (message == Message.LOST) {
                contents.take(head);
                queue.remove(head);
            } else {
                contents.take(head);
                deliver(
                        queue,
                        head,
                        message,
                        noAck ? deliveries.nextTag() : deliveries.add(head, Deliveries.NO_CONSUMER),
                        receiver);
                if (noAck) {
                    queue.remove(head);
                }
                queue.expire();
                return true;
            }
        }
        return false;
    }

    private static void deliver(Queue queue, long place, Message message, long tag, Receiver receiver) {
        Envelope envelope = new Envelope(queue).wrap(message, tag, queue.contents.isRedelivered(place));
        envelope.stampReturns(queue, place);
        receiver.onDelivery(envelope);
    }
}
