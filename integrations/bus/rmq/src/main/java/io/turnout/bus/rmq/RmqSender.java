package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The channel that a link publishes on, and the confirms that it awaits. Safe for any thread. */
final class RmqSender {
    private record Pending(Destination to, CompletableFuture<Void> confirm) {}

    private final RmqChannels channels;
    private final BusSettings settings;
    private final Consumer<Throwable> onLost;
    private final ConcurrentNavigableMap<Long, Pending> unconfirmed = new ConcurrentSkipListMap<>();
    private Channel channel;
    private boolean confirming;
    private volatile boolean refused;

    RmqSender(RmqChannels channels, BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        this.channels = channels;
        this.settings = settings;
        this.onLost = onLost;
        channel = open();
    }

    /** Publishes, and completes {@code confirm}, if there is one, with the broker's answer. */
    synchronized void publish(Message message, @Nullable CompletableFuture<Void> confirm) throws IOException {
        BasicProperties properties = RmqProperties.toSend(message.encodedProperties());
        Destination to = message.destination();
        // The library counts a publish before it checks it, which would put later confirms out of step.
        Refusals.requireShort(to.key());
        int frameMax = channel.getConnection().getFrameMax();
        if (frameMax > 0 && message.encodedProperties().length > frameMax - 20) {
            throw new BusException("the message's properties do not fit the broker's frames of " + frameMax + " bytes");
        }
        try {
            // RabbitMQ 3 refuses for good a channel that first met a quorum queue while that had no leader.
            if (refused && unconfirmed.isEmpty()) {
                channel.abort();
                channel = open();
                confirming = false;
                refused = false;
            }
            if (confirm != null) {
                if (!confirming) {
                    channel.confirmSelect();
                    confirming = true;
                }
                unconfirmed.put(channel.getNextPublishSeqNo(), new Pending(to, confirm));
            }
            boolean mandatory = to.isQueue() && !to.isReplyQueue();
            channel.basicPublish(to.exchange(), to.key(), mandatory, properties, message.body());
        } catch (ShutdownSignalException e) {
            throw new IOException(Refusals.reason(e), e);
        }
    }

    private Channel open() throws IOException {
        Channel fresh = channels.open();
        fresh.addConfirmListener((tag, multiple) -> settle(tag, multiple, null), (tag, multiple) -> {
            refused = true;
            settle(tag, multiple, new BusException("the broker refused the message"));
        });
        fresh.addReturnListener(returned -> onQueueGone(returned.getRoutingKey()));
        fresh.addShutdownListener(signal -> {
            BusException cause = new BusException(Refusals.reason(signal), signal);
            if (signal.isHardError() || !signal.isInitiatedByApplication()) {
                onLost.accept(cause);
            }
            settle(Long.MAX_VALUE, true, cause);
        });
        return fresh;
    }

    /** A return comes before its confirm, but has no number, so all that is on its way to that queue fails. */
    private void onQueueGone(String queue) {
        channels.forgetQueue(queue);
        BusException cause = new BusException("a message reached no queue, because " + queue + " was deleted");
        for (Pending pending : List.copyOf(unconfirmed.values())) {
            if (pending.to().isQueue() && pending.to().key().equals(queue)) {
                pending.confirm().completeExceptionally(cause);
            }
        }
        settings.report(cause);
    }

    private void settle(long tag, boolean multiple, @Nullable BusException failure) {
        Map<Long, Pending> settled = unconfirmed.subMap(multiple ? 0 : tag, true, tag, true);
        for (Iterator<Pending> all = settled.values().iterator(); all.hasNext(); ) {
            CompletableFuture<Void> confirm = all.next().confirm();
            all.remove();
            if (failure == null) {
                confirm.complete(null);
            } else {
                confirm.completeExceptionally(failure);
            }
        }
    }
}
