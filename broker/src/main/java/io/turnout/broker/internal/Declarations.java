package io.turnout.broker.internal;

import static io.turnout.broker.internal.Names.MAX_NAME_BYTES;
import static io.turnout.broker.internal.Names.checkLength;
import static io.turnout.broker.internal.Names.exchangeName;
import static io.turnout.broker.internal.Names.randomName;
import static io.turnout.broker.internal.Names.refuseReserved;
import static io.turnout.broker.internal.Names.withoutLineEnds;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static io.turnout.broker.spi.ReplyCode.NOT_IMPLEMENTED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static io.turnout.broker.spi.ReplyCode.RESOURCE_LOCKED;

import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.QueueStatus;
import io.turnout.broker.spi.Topology;
import io.turnout.engine.Binding;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One session's declarations, with RabbitMQ's checks in RabbitMQ's order. */
final class Declarations implements Topology {

    private static final String QUEUE = "queue";
    private static final String EXCHANGE = "exchange";
    private static final Slice NO_PROPERTIES = new Slice();

    private final BrokerClient client;
    private final BrokerCore core;
    private final Host host;
    private final Access access;
    private String lastQueue = "";

    Declarations(BrokerClient client) {
        this.client = client;
        core = client.core;
        host = client.host;
        access = client.access;
    }

    static Queue create(BrokerClient client, String name, QueueSettings settings, boolean exclusive) {
        BrokerCore core = client.core;
        core.queueQuota.checkRoom();
        long id = settings.durable && !exclusive ? core.ledger.define(client.host, name, settings) : 0;
        Queue queue = new Queue(client.host, name, settings, exclusive ? client : null, new Contents(core.storage, id));
        if (exclusive) {
            client.own(queue);
        }
        client.host.add(queue);
        return queue;
    }

    @Override
    public void declareExchange(
            String given,
            String type,
            boolean durable,
            boolean autoDelete,
            boolean internal,
            Map<String, ?> arguments) {
        ExchangeType parsed = ExchangeEntry.parseType(type);
        String name = exchangeName(given);
        access.checkConfigure(EXCHANGE, name);
        core.catchUp();
        String alternate = new Arguments(arguments, host.describe(EXCHANGE, name)).text(ExchangeEntry.ALTERNATE);
        ExchangeEntry.Settings settings = new ExchangeEntry.Settings(
                durable, autoDelete, internal, alternate, false, core.engine.lastSequence() + 1);
        ExchangeEntry entry = host.findExchange(Slice.of(name));
        if (entry != null) {
            entry.requireEquivalent(type, settings);
        } else {
            refuseReserved(EXCHANGE, name);
            if (alternate != null) {
                access.checkRead(EXCHANGE, name);
                access.checkWrite(EXCHANGE, checkLength("an alternate exchange's name", alternate));
            }
            core.exchangeQuota.checkRoom();
            entry = host.addExchange(name, parsed, settings);
            if (!durable) {
                core.ledger.endHistoryAtRestart(host.name, name);
            }
        }
        if (durable) {
            core.ledger.define(entry);
        }
        client.awaitDefinitions();
    }

    @Override
    public void checkExchange(String name) {
        core.catchUp();
        host.requireExchange(Slice.of(exchangeName(name)));
    }

    @Override
    public void deleteExchange(String given, boolean ifUnused) {
        String name = exchangeName(given);
        if (name.startsWith(ExchangeEntry.RESERVED_PREFIX)) {
            throw new BrokerException(
                    ACCESS_REFUSED, "deletion of system " + host.describe(EXCHANGE, name) + " not allowed");
        }
        access.checkConfigure(EXCHANGE, name);
        core.catchUp();
        ExchangeEntry entry = host.findExchange(Slice.of(name));
        if (entry != null) {
            if (ifUnused && entry.exchange.hasBindings()) {
                throw new BrokerException(PRECONDITION_FAILED, entry + " in use");
            }
            host.delete(entry);
        }
        finishChange();
    }

    @Override
    public void bindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        ExchangeEntry from = startBinding(EXCHANGE, exchangeName(destination), source);
        bind(
                from != null ? from : host.requireExchange(Slice.of(source)),
                host.requireExchange(Slice.of(exchangeName(destination))),
                key,
                arguments);
    }

    @Override
    public void unbindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        String name = exchangeName(destination);
        unbind(startBinding(EXCHANGE, name, source), host.findExchange(Slice.of(name)), key, arguments);
    }

    @Override
    public QueueStatus declareQueue(
            String given, boolean durable, boolean exclusive, boolean autoDelete, Map<String, ?> arguments) {
        if (given.startsWith(DirectReplies.QUEUE)) {
            return checkQueue(given);
        }
        String stripped = checkLength("a queue's name", withoutLineEnds(given));
        String name = stripped.isEmpty() ? randomName("amq.gen-") : stripped;
        access.checkConfigure(QUEUE, name);
        core.catchUp();
        Queue queue = host.findQueue(Slice.of(name));
        if (queue != null) {
            if (queue.owner != (exclusive ? client : null)) {
                throw locked(queue);
            }
            // An exclusive queue never outlasts a restart, whatever it says.
            queue.settings.requireEquivalent(
                    queue, exclusive ? queue.settings.durable : durable, autoDelete, arguments);
            queue.renewLease();
        } else {
            refuseReserved(QUEUE, stripped);
            QueueSettings settings =
                    new QueueSettings(host.describe(QUEUE, name), durable, exclusive, autoDelete, arguments);
            if (settings.deadLetterExchange != null) {
                access.checkRead(QUEUE, name);
                checkDeadLettering(settings.deadLetterExchange, settings.deadLetterKey);
            }
            queue = create(client, name, settings, exclusive);
        }
        if (queue.isKept()) {
            client.awaitDefinitions();
        }
        lastQueue = name;
        return queue.status();
    }

    @Override
    public QueueStatus checkQueue(String given) {
        core.catchUp();
        if (given.equals(DirectReplies.QUEUE) || (given.startsWith(DirectReplies.QUEUE) && hasQueue(Slice.of(given)))) {
            return new QueueStatus(given, 0, 1);
        }
        Queue queue = require(queueName(given));
        queue.renewLease();
        lastQueue = queue.name;
        return queue.status();
    }

    @Override
    public boolean hasQueue(Slice name) {
        return host.findQueue(name) != null;
    }

    @Override
    public boolean hasRecipient(Slice name) {
        if (hasQueue(name)) {
            return true;
        }
        if (name.length() > MAX_NAME_BYTES) {
            return false;
        }
        core.inlet.begin(host.nameless, name);
        return core.inlet.route(name, NO_PROPERTIES) > 0;
    }

    @Override
    public List<Binding> bindingsOf(String queue) {
        return queueToRead(queue).copyOfIncoming().stream()
                .map(binding -> Objects.requireNonNull(binding.inEngine))
                .toList();
    }

    @Override
    public int deleteQueue(String given, boolean ifUnused, boolean ifEmpty) {
        String name = queueName(given);
        access.checkConfigure(QUEUE, name);
        core.catchUp();
        Queue queue = find(name);
        if (queue == null) {
            return 0;
        }
        if (ifEmpty && queue.readyCount() > 0) {
            throw new BrokerException(PRECONDITION_FAILED, queue + " not empty");
        }
        if (ifUnused && queue.consumers.count() > 0) {
            throw new BrokerException(PRECONDITION_FAILED, queue + " in use");
        }
        int count = queue.delete();
        finishChange();
        return count;
    }

    @Override
    public int purgeQueue(String name) {
        core.catchUp();
        Queue queue = queueToRead(name);
        if (queue.settings.stream) {
            throw new BrokerException(NOT_IMPLEMENTED, "queue.purge not supported by stream " + queue);
        }
        int count = queue.purge();
        if (queue.isKept() && count > 0) {
            core.ledger.syncAsDefinition();
            client.awaitDefinitions();
        }
        return count;
    }

    @Override
    public void bindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        String name = queueName(queue);
        ExchangeEntry from = startBinding(QUEUE, name, exchange);
        bind(
                from != null ? from : host.requireExchange(Slice.of(exchange)),
                require(name),
                keyFor(queue, key),
                arguments);
    }

    @Override
    public void unbindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        String name = queueName(queue);
        unbind(startBinding(QUEUE, name, exchange), find(name), keyFor(queue, key), arguments);
    }

    Queue queueToRead(String given) {
        String name = queueName(given);
        access.checkRead(QUEUE, name);
        return require(name);
    }

    private void checkDeadLettering(Slice exchange, @Nullable Slice key) {
        access.checkWrite(EXCHANGE, exchange.toString());
        ExchangeEntry entry = host.findExchange(exchange);
        if (entry != null && key != null) {
            access.checkTopicWrite(entry, key);
        }
    }

    /** Checks what binding and unbinding have in common, and returns the source if it exists. */
    private @Nullable ExchangeEntry startBinding(String kind, String destination, String source) {
        access.checkWrite(kind, destination);
        String name = exchangeName(source);
        access.checkRead(EXCHANGE, name);
        core.catchUp();
        return host.findExchange(Slice.of(name));
    }

    private void bind(ExchangeEntry source, Resource destination, String key, Map<String, ?> arguments) {
        access.checkTopicRead(source, key);
        if (core.bindingQuota.isFull()
                && !destination.incoming().containsKey(new BindingEntry(source, destination, key, arguments))) {
            core.bindingQuota.checkRoom();
        }
        BindingEntry binding;
        try {
            binding = host.bind(source, destination, key, arguments);
        } catch (IllegalArgumentException e) {
            throw new BrokerException(PRECONDITION_FAILED, String.valueOf(e.getMessage()));
        }
        if (source.isKept() && destination.isKept()) {
            if (binding != null) {
                core.ledger.define(binding);
            }
            client.awaitDefinitions();
        }
    }

    private void unbind(
            @Nullable ExchangeEntry source, @Nullable Resource destination, String key, Map<String, ?> arguments) {
        if (source != null) {
            access.checkTopicRead(source, key);
        }
        if (source != null && destination != null) {
            host.unbind(new BindingEntry(source, destination, key, arguments));
            finishChange();
        }
    }

    private void finishChange() {
        core.hosts.catchUp();
        client.awaitDefinitions();
    }

    private @Nullable Queue find(String name) {
        Queue queue = host.findQueue(Slice.of(name));
        if (queue != null && queue.owner != null && queue.owner != client) {
            throw locked(queue);
        }
        return queue;
    }

    private Queue require(String name) {
        Queue queue = find(name);
        if (queue == null) {
            throw new BrokerException(NOT_FOUND, "no " + host.describe(QUEUE, name));
        }
        return queue;
    }

    private String queueName(String given) {
        if (given.isEmpty() && lastQueue.isEmpty()) {
            throw new BrokerException(NOT_FOUND, "no previously declared queue");
        }
        return given.isEmpty() ? lastQueue : withoutLineEnds(given);
    }

    private String keyFor(String queue, String key) {
        return queue.isEmpty() && key.isEmpty() ? lastQueue : key;
    }

    private static BrokerException locked(Queue queue) {
        return new BrokerException(
                RESOURCE_LOCKED,
                "cannot obtain exclusive access to locked " + queue
                        + ": it belongs to another connection, or was declared with another exclusive flag");
    }
}
