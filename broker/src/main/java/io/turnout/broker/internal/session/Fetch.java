package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.NOT_IMPLEMENTED;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.queue.Envelope;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.Receiver;

/** Takes one message from a queue on request, as AMQP's {@code basic.get} does. */
final class Fetch {

    private Fetch() {}

    static Fetched one(Queue queue, Deliveries deliveries, boolean noAck, Receiver receiver) {
        if (queue.settings.stream) {
            throw new BrokerException(NOT_IMPLEMENTED, "basic.get not supported by stream " + queue);
        }
        queue.renewLease();
        if (!queue.dropOverflow() || queue.consumers.isPaused()) {
            return Fetched.NOT_YET;
        }
        int expired = 0;
        Contents contents = queue.contents;

        for (long head = contents.head(); head != Contents.NONE; head = contents.head()) {
            if (head == Contents.NOT_YET || expired == Scheduler.QUANTUM) {
                return Fetched.NOT_YET;
            }
            if (queue.expireIfDue(head)) {
                expired++;
                continue;
            }
            Message message = queue.mayDeliver(head) ? contents.load(head) : null;
            if (message == null) {
                return Fetched.NOT_YET;
            } else if (message == Message.LOST) {
                contents.take(head);
                queue.remove(head);
            } else {
                contents.take(head);

                queue.unacked += noAck ? 0 : 1;
                deliver(
                        queue,
                        head,
                        message,
                        noAck ? deliveries.nextTag() : deliveries.addFetched(queue, head),
                        deliveries,
                        receiver);
                if (noAck) {
                    queue.remove(head);
                }
                queue.expire();
                return Fetched.DELIVERED;
            }
        }
        return Fetched.EMPTY;
    }

    private static void deliver(
            Queue queue, long place, Message message, long tag, Deliveries deliveries, Receiver receiver) {
        Envelope envelope = new Envelope(queue).wrap(message, tag, queue.contents.isRedelivered(place));
        deliveries.onDelivery(queue, place, envelope);
        receiver.onDelivery(envelope);
    }
}
