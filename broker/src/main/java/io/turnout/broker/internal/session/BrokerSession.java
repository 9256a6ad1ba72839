package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.loop.Quotas;
import io.turnout.broker.internal.loop.Work;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.HeapSizes;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.queue.Feed;
import io.turnout.broker.internal.queue.Feeds;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.StreamOffset;
import io.turnout.broker.spi.AckTimeoutListener;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.MessageSelector;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Topology;
import io.turnout.broker.spi.Transaction;
import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One channel: its consumers, and the way to its declarations, publishes and deliveries. */
public final class BrokerSession implements Session {

    public final BrokerClient client;
    public final SessionListener listener;
    final Confirms confirms;
    public final Deliveries deliveries;
    final DirectReplies replies = new DirectReplies(this);

    /** The transactions that hold something. */
    final List<BufferedTransaction> transactions = new ArrayList<>(0);

    public final Set<QueueConsumer> consumers = new LinkedHashSet<>();

    private final Intake intake;
    private final TransactionSpace transactionSpace;
    private final Feeds feeds;
    private final AckTimers ackTimers;
    private final Quotas quotas;
    private final QueueLookup queues;
    private final Declarations declarations;
    private @Nullable ExchangeEntry lastExchange;
    public int consumerPrefetch;
    private boolean open = true;

    BrokerSession(
            BrokerClient client,
            SessionListener listener,
            Confirms confirms,
            Deliveries deliveries,
            Intake intake,
            TransactionSpace transactionSpace,
            Feeds feeds,
            AckTimers ackTimers,
            Quotas quotas) {
        this.client = client;
        this.listener = listener;
        this.confirms = confirms;
        this.deliveries = deliveries;
        this.intake = intake;
        this.transactionSpace = transactionSpace;
        this.feeds = feeds;
        this.ackTimers = ackTimers;
        this.quotas = quotas;
        queues = new QueueLookup(client);
        declarations = new Declarations(client, queues, intake);
    }

    @Override
    public Topology topology() {
        return declarations;
    }

    @Override
    public Slice claim(Slice exchange, Slice key, Slice properties, int bodyLength, int flags) {
        client.published = true;
        return intake.claim(
                this, exchangeToPublishTo(exchange), key, properties, bodyLength, flags & (MANDATORY | CONFIRM));
    }

    @Override
    public void publish() {
        intake.publish(this);
    }

    @Override
    public void ack(long tag, Span span) {
        deliveries.settle(tag, span, Deliveries.Verdict.ACK, null);
    }

    @Override
    public void reject(long tag, Span span, boolean requeue) {
        deliveries.settle(tag, span, Deliveries.Verdict.ofRejection(requeue), null);
    }

    @Override
    public Consumer consume(String queueName, ConsumerOptions options, Receiver receiver) {
        quotas.consumers().checkRoomFor(heapBytesOf(options));
        Queue named = queueName.equals(DirectReplies.QUEUE) ? null : queues.toRead(queueName);
        ConsumerSettings settings = ConsumerSettings.of(options, named != null && named.settings.stream);
        Queue queue = named != null ? named : replies.open(options);
        if (!queue.consumers.admits(options.exclusive())) {
            throw new BrokerException(ACCESS_REFUSED, queue + " in exclusive use");
        }
        if (options.exclusive() && queue.settings.singleActiveConsumer) {
            throw new BrokerException(
                    ACCESS_REFUSED, queue + " has a single active consumer, which cannot be exclusive");
        }
        if (options.dropsFiltered()) {
            queue.select(options.filter() instanceof MessageSelector selector ? selector : null);
            if (queue.isKept()) {
                client.awaitDefinitions();
            }
        }
        Feed feed = feeds.of(queue, options, client.access);
        QueueConsumer consumer = start(settings, receiver, null);
        consumer.attach(queue, feed);
        return consumer;
    }

    @Override
    public Consumer consumeMatching(Predicate<String> queueNames, ConsumerOptions options, Receiver receiver) {
        quotas.consumers().checkRoomFor(heapBytesOf(options));
        if (options.exclusive() || options.arguments().containsKey(StreamOffset.ARGUMENT)) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "a consumer of several queues can neither be exclusive nor replay");
        }
        QueueConsumer consumer = start(ConsumerSettings.of(options, false), receiver, queueNames);
        client.operations.perform(client.queues.addMatching(consumer));
        return consumer;
    }

    @Override
    public Fetched get(String queueName, boolean noAck, Receiver receiver) {
        Queue queue = queues.toRead(queueName);
        if (!noAck) {
            deliveries.checkRoomToFetch();
        }
        return Fetch.one(queue, deliveries, noAck, receiver);
    }

    @Override
    public void setConsumerPrefetch(int count) {
        consumerPrefetch = count;
    }

    @Override
    public void setSessionPrefetch(int count) {
        deliveries.setPrefetch(count);
    }

    @Override
    public void enforceAckTimeouts(boolean classicByDefault, AckTimeoutListener onTimeout) {
        deliveries.startTimer(ackTimers, this, classicByDefault, onTimeout);
    }

    @Override
    public void recover() {
        reject(0, Span.SESSION, true);
    }

    @Override
    public Transaction newTransaction() {
        return new BufferedTransaction(this, intake, transactionSpace);
    }

    @Override
    public long confirmPoint() {
        client.operations.finish(); // a commit under way has been promised the next number
        return takeConfirmPoint();
    }

    long takeConfirmPoint() {
        if (open) {
            confirms.expectConfirmPoint();
        }
        return confirms.takeNumber();
    }

    @Override
    public void close() {
        if (open) {
            silence();
            client.operations.perform(closing());
        }
    }

    boolean isOpen() {
        return open;
    }

    /** Returns an exchange that this session may publish to. Most publish to the same one again and again. */
    ExchangeEntry exchangeToPublishTo(Slice name) {
        if (!open) {
            throw new BrokerException(NOT_ALLOWED, "the channel is closed");
        }
        ExchangeEntry entry = lastExchange;
        if (entry != null && entry.key.bytes().contentEquals(name) && !entry.exchange.isDeleted()) {
            return entry;
        }
        entry = client.host.findExchange(name);
        client.access.checkWrite(Names.EXCHANGE, entry == null ? name.toString() : entry.name);
        entry = entry == null ? client.host.requireExchange(name) : entry;
        if (entry.settings.internal()) {
            throw new BrokerException(ACCESS_REFUSED, "cannot publish to internal " + entry);
        }
        lastExchange = entry;
        return entry;
    }

    void forgetPermissions() {
        lastExchange = null;
    }

    void onCancelled(QueueConsumer consumer) {
        quotas.consumers().remove(consumer.heapBytes);
        consumers.remove(consumer);
    }

    void silence() {
        open = false;
        confirms.close();
    }

    /** Returns the work of taking back all that the session holds. */
    Work closing() {
        Work requeue = deliveries.requeueAll();
        return slice -> {
            while (!transactions.isEmpty()) {
                if (transactions.get(0).abandon(slice)) {
                    return true;
                }
            }
            if (deliveries.unsettledCount() > 0 && requeue.run(slice)) {
                return true;
            }
            deliveries.resumeQueues();
            while (!consumers.isEmpty()) {
                if (!slice.take()) {
                    return true;
                }
                consumers.iterator().next().detach();
            }
            if (client.onClosed(this)) {
                quotas.channels().remove(HeapSizes.CHANNEL);
            }
            ackTimers.remove(this);
            deliveries.close();
            return false;
        };
    }

    private QueueConsumer start(ConsumerSettings settings, Receiver receiver, @Nullable Predicate<String> queueNames) {
        ConsumerOptions options = settings.options();
        QueueConsumer consumer = new QueueConsumer(this, settings, receiver, queueNames);
        consumer.setPrefetch(
                options.prefetch() == ConsumerOptions.SESSION_PREFETCH ? consumerPrefetch : options.prefetch());
        consumers.add(consumer);
        consumer.heapBytes = heapBytesOf(options);
        quotas.consumers().add(consumer.heapBytes);
        return consumer;
    }

    private static int heapBytesOf(ConsumerOptions options) {
        return HeapSizes.ofConsumer(
                options.arguments(), options.filter() instanceof MessageSelector selector ? selector.source() : null);
    }
}
