package io.turnout.broker.internal.session;

import static io.turnout.broker.internal.model.Names.EXCHANGE;
import static io.turnout.broker.internal.model.Names.MAX_NAME_BYTES;
import static io.turnout.broker.internal.model.Names.QUEUE;
import static io.turnout.broker.internal.model.Names.checkLength;
import static io.turnout.broker.internal.model.Names.exchangeName;
import static io.turnout.broker.internal.model.Names.randomName;
import static io.turnout.broker.internal.model.Names.refuseReserved;
import static io.turnout.broker.internal.model.Names.withoutLineEnds;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_IMPLEMENTED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.Arguments;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.queue.Queue;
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

    private final BrokerClient client;
    private final Intake intake;
    private final Host host;
    private final Access access;
    private final QueueLookup queues;
    private final Bindings bindings;

    Declarations(BrokerClient client, QueueLookup queues, Intake intake) {
        this.client = client;
        this.intake = intake;
        host = client.host;
        access = client.access;
        this.queues = queues;
        bindings = new Bindings(client, queues);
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
        String alternate = new Arguments(arguments, host.describe(EXCHANGE, name)).text(ExchangeEntry.ALTERNATE);
        ExchangeEntry.Settings settings = new ExchangeEntry.Settings(durable, autoDelete, internal, alternate, false);
        ExchangeEntry entry = host.findExchange(Slice.of(name));
        if (entry != null) {
            entry.requireEquivalent(type, settings);
        } else {
            refuseReserved(EXCHANGE, name);
            if (alternate != null) {
                access.checkRead(EXCHANGE, name);
                access.checkWrite(EXCHANGE, checkLength("an alternate exchange's name", alternate));
            }
            entry = host.declareExchange(name, parsed, settings);
        }
        if (durable) {
            host.define(entry);
            client.awaitDefinitions();
        }
    }

    @Override
    public void checkExchange(String given) {
        String name = exchangeName(given);
        access.checkAny(EXCHANGE, name);
        host.requireExchange(Slice.of(name));
    }

    @Override
    public void deleteExchange(String given, boolean ifUnused) {
        String name = exchangeName(given);
        if (name.startsWith(ExchangeEntry.RESERVED_PREFIX)) {
            throw new BrokerException(
                    ACCESS_REFUSED, "deletion of system " + host.describe(EXCHANGE, name) + " not allowed");
        }
        access.checkConfigure(EXCHANGE, name);
        ExchangeEntry entry = host.findExchange(Slice.of(name));
        if (entry != null) {
            if (ifUnused && entry.exchange.hasBindings()) {
                throw new BrokerException(PRECONDITION_FAILED, entry + " in use");
            }
            host.delete(entry);
            client.operations.perform(entry::dismantle);
        }
        client.finishRemoval();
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
        Queue queue = client.queues.find(Slice.of(name));
        if (queue != null) {
            if (queue.owner != (exclusive ? client : null)) {
                throw QueueLookup.locked(queue);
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
            queue = client.createQueue(name, settings, exclusive);
        }
        if (queue.isKept()) {
            client.awaitDefinitions();
        }
        queues.onDeclared(queue);
        return queue.status();
    }

    @Override
    public QueueStatus checkQueue(String given) {
        if (given.equals(DirectReplies.QUEUE) || (given.startsWith(DirectReplies.QUEUE) && exists(Slice.of(given)))) {
            return new QueueStatus(given, 0, 1);
        }
        String name = queues.name(given);
        access.checkAny(QUEUE, name);
        Queue queue = queues.require(name);
        queue.renewLease();
        queues.onDeclared(queue);
        return queue.status();
    }

    @Override
    public boolean hasQueue(Slice name) {
        if (name.length() > 0 && !access.mayKnowOf(name)) {
            access.checkAny(QUEUE, name.toString());
        }
        return exists(name);
    }

    @Override
    public boolean hasRecipient(Slice name) {
        access.checkWrite(EXCHANGE, ""); // first, or the kind of refusal would tell whether the queue exists
        if (exists(name)) {
            return true;
        }
        if (name.length() > MAX_NAME_BYTES) {
            return false;
        }
        return intake.isRouted(host.nameless, name);
    }

    @Override
    public List<Binding> bindingsOf(String queue) {
        return queues.toRead(queue).copyOfIncoming().stream()
                .map(binding -> Objects.requireNonNull(binding.inEngine))
                .toList();
    }

    @Override
    public int deleteQueue(String given, boolean ifUnused, boolean ifEmpty) {
        String name = queues.name(given);
        access.checkConfigure(QUEUE, name);
        Queue queue = queues.find(name);
        if (queue == null) {
            return 0;
        }
        if (ifEmpty && queue.readyCount() + queue.heldLetters > 0) {
            throw new BrokerException(PRECONDITION_FAILED, queue + " not empty");
        }
        if (ifUnused && queue.consumers.count() > 0) {
            throw new BrokerException(PRECONDITION_FAILED, queue + " in use");
        }
        int count = queue.delete();
        client.operations.perform(queue::dismantle);
        client.finishRemoval();
        return count;
    }

    @Override
    public int purgeQueue(String name) {
        Queue queue = queues.toRead(name);
        if (queue.settings.stream) {
            throw new BrokerException(NOT_IMPLEMENTED, "queue.purge not supported by stream " + queue);
        }
        int count = queue.purge();
        if (queue.isKept() && count > 0) {
            client.awaitEntries();
        }
        return count;
    }

    @Override
    public void bindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        bindings.bindExchange(destination, source, key, arguments);
    }

    @Override
    public void unbindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        bindings.unbindExchange(destination, source, key, arguments);
    }

    @Override
    public void bindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        bindings.bindQueue(queue, exchange, key, arguments);
    }

    @Override
    public void unbindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        bindings.unbindQueue(queue, exchange, key, arguments);
    }

    private boolean exists(Slice queue) {
        return client.queues.find(queue) != null;
    }

    private void checkDeadLettering(Slice exchange, @Nullable Slice key) {
        access.checkWrite(EXCHANGE, exchange.toString());
        ExchangeEntry entry = host.findExchange(exchange);
        if (entry != null && key != null) {
            access.checkTopicWrite(entry, key);
        }
    }
}
