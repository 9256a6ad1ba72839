package io.turnout.transport.amqp;

import io.turnout.broker.spi.QueueStatus;
import io.turnout.broker.spi.Topology;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.Method;
import java.util.Map;

/** The methods of the exchange and queue classes. */
final class Declaring {
    private final Topology topology;
    private final Replies replies;

    Declaring(Topology topology, Replies replies) {
        this.topology = topology;
        this.replies = replies;
    }

    void declareExchange(Arguments arguments) {
        String name = arguments.skipTicket().text();
        String type = arguments.text();
        int bits = arguments.octet();
        boolean passive = Bits.isSet(bits, 0);
        boolean durable = Bits.isSet(bits, 1);
        boolean autoDelete = Bits.isSet(bits, 2);
        boolean internal = Bits.isSet(bits, 3);
        boolean noWait = Bits.isSet(bits, 4);
        if (passive) {
            topology.checkExchange(name);
        } else {
            topology.declareExchange(name, type, durable, autoDelete, internal, arguments.table());
        }
        replies.sendUnless(noWait, Method.EXCHANGE_DECLARE_OK);
    }

    void deleteExchange(Arguments arguments) {
        String name = arguments.skipTicket().text();
        int bits = arguments.octet();
        boolean ifUnused = Bits.isSet(bits, 0);
        boolean noWait = Bits.isSet(bits, 1);
        topology.deleteExchange(name, ifUnused);
        replies.sendUnless(noWait, Method.EXCHANGE_DELETE_OK);
    }

    void declareQueue(Arguments arguments) {
        String name = arguments.skipTicket().text();
        int bits = arguments.octet();
        boolean passive = Bits.isSet(bits, 0);
        boolean durable = Bits.isSet(bits, 1);
        boolean exclusive = Bits.isSet(bits, 2);
        boolean autoDelete = Bits.isSet(bits, 3);
        boolean noWait = Bits.isSet(bits, 4);
        QueueStatus queue = passive
                ? topology.checkQueue(name)
                : topology.declareQueue(name, durable, exclusive, autoDelete, arguments.table());
        if (!noWait) {
            replies.start(Method.QUEUE_DECLARE_OK)
                    .shortString(queue.name())
                    .uint32(queue.messages())
                    .uint32(queue.consumers())
                    .send();
        }
    }

    void purgeQueue(Arguments arguments) {
        String name = arguments.skipTicket().text();
        boolean noWait = Bits.isSet(arguments.octet(), 0);
        sendCountUnless(noWait, Method.QUEUE_PURGE_OK, topology.purgeQueue(name));
    }

    void deleteQueue(Arguments arguments) {
        String name = arguments.skipTicket().text();
        int bits = arguments.octet();
        boolean ifUnused = Bits.isSet(bits, 0);
        boolean ifEmpty = Bits.isSet(bits, 1);
        boolean noWait = Bits.isSet(bits, 2);
        sendCountUnless(noWait, Method.QUEUE_DELETE_OK, topology.deleteQueue(name, ifUnused, ifEmpty));
    }

    /** Binds or unbinds a queue or an exchange: the four methods differ only in that one has no no-wait flag. */
    void changeBinding(Method method, Arguments arguments) {
        String destination = arguments.skipTicket().text();
        String source = arguments.text();
        String key = arguments.text();
        boolean noWait = method != Method.QUEUE_UNBIND && Bits.isSet(arguments.octet(), 0);
        Map<String, ?> table = arguments.table();
        switch (method) {
            case QUEUE_BIND -> {
                topology.bindQueue(destination, source, key, table);
                replies.sendUnless(noWait, Method.QUEUE_BIND_OK);
            }
            case QUEUE_UNBIND -> {
                topology.unbindQueue(destination, source, key, table);
                replies.send(Method.QUEUE_UNBIND_OK);
            }
            case EXCHANGE_BIND -> {
                topology.bindExchange(destination, source, key, table);
                replies.sendUnless(noWait, Method.EXCHANGE_BIND_OK);
            }
            case EXCHANGE_UNBIND -> {
                topology.unbindExchange(destination, source, key, table);
                replies.sendUnless(noWait, Method.EXCHANGE_UNBIND_OK);
            }
            default -> throw new IllegalArgumentException(method + " changes no binding");
        }
    }

    private void sendCountUnless(boolean noWait, Method method, int messages) {
        if (!noWait) {
            replies.start(method).uint32(messages).send();
        }
    }
}
