package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Method;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Well-formed AMQP methods and properties on a few shared names, in whatever order the choices have them. */
final class AmqpRequests {
    private static final List<String> QUEUES = Vocabulary.words("q q q q r r amq.rabbitmq.reply-to", "");
    private static final List<String> EXCHANGES = Vocabulary.words("e e amq.topic amq.fanout amq.headers", "", "", "");
    private static final List<String> KEYS = Vocabulary.words("q q r # *.# a.b amq.rabbitmq.reply-to.x", "");
    private static final List<String> TYPES = Vocabulary.words("direct topic fanout headers x");
    private static final List<Long> NUMBERS = List.of(0L, 1L, 1L, 2L, 3L, 255L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);

    private final Choices choices;

    AmqpRequests(Choices choices) {
        this.choices = choices;
    }

    Method declaration() {
        return new AMQImpl.Queue.Declare(0, queue(), choices.oneIn(16), rare(), rare(), rare(), rare(), table(0));
    }

    Method publication() {
        return new AMQImpl.Basic.Publish(0, exchange(), key(), rare(), choices.oneIn(64));
    }

    Method method() {
        return switch (choices.below(26)) {
            case 0 -> declaration();
            case 1, 2 -> new AMQImpl.Basic.Consume(0, queue(), key(), rare(), rare(), rare(), rare(), table(0));
            case 3 -> new AMQImpl.Queue.Bind(0, queue(), exchange(), key(), rare(), table(0));
            case 4 -> new AMQImpl.Queue.Unbind(0, queue(), exchange(), key(), table(0));
            case 5 -> new AMQImpl.Queue.Purge(0, queue(), rare());
            case 6 -> new AMQImpl.Queue.Delete(0, queue(), rare(), rare(), rare());
            case 7 ->
                new AMQImpl.Exchange.Declare(
                        0, exchange(), choices.of(TYPES), rare(), rare(), rare(), rare(), rare(), table(0));
            case 8 -> new AMQImpl.Exchange.Delete(0, exchange(), rare(), rare());
            case 9 -> new AMQImpl.Exchange.Bind(0, exchange(), exchange(), key(), rare(), table(0));
            case 10 -> new AMQImpl.Exchange.Unbind(0, exchange(), exchange(), key(), rare(), table(0));
            case 11, 12 -> new AMQImpl.Basic.Get(0, queue(), rare());
            case 13 -> new AMQImpl.Basic.Ack(choices.of(NUMBERS), rare());
            case 14 -> new AMQImpl.Basic.Nack(choices.of(NUMBERS), rare(), rare());
            case 15 -> new AMQImpl.Basic.Reject(choices.of(NUMBERS), rare());
            case 16 -> new AMQImpl.Basic.Recover(!rare());
            case 17 -> new AMQImpl.Basic.Cancel(key(), rare());
            case 18 -> new AMQImpl.Basic.Qos(0, choices.below(3), rare());
            case 19 -> new AMQImpl.Confirm.Select(rare());
            case 20 -> new AMQImpl.Tx.Select();
            case 21 -> rare() ? new AMQImpl.Tx.Rollback() : new AMQImpl.Tx.Commit();
            case 22 -> new AMQImpl.Channel.Flow(!rare());
            case 23 -> new AMQImpl.Channel.Close(200, "", 0, 0);
            case 24 -> rare() ? new AMQImpl.Channel.CloseOk() : new AMQImpl.Channel.Open("");
            default ->
                rare()
                        ? new AMQImpl.Connection.Close(200, "", 0, 0)
                        : new AMQImpl.Access.Request("", false, false, false, false, false);
        };
    }

    AMQP.BasicProperties properties() {
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(choices.below(3))
                .priority(rare() ? choices.below(256) : null)
                .headers(rare() ? table(0) : null)
                .expiration(rare() ? text() : null)
                .replyTo(rare() ? queue() : null)
                .userId(choices.oneIn(32) ? text() : null)
                .build();
    }

    private Map<String, Object> table(int depth) {
        Map<String, Object> table = new LinkedHashMap<>();
        while (choices.oneIn(3)) {
            table.put(choices.oneIn(16) ? text() : choices.of(Vocabulary.ARGUMENTS), value(depth + 1));
        }
        return table;
    }

    private Object value(int depth) {
        return switch (choices.below(depth < 4 ? 12 : 10)) {
            case 0, 1, 2 -> choices.of(NUMBERS);
            case 3, 4, 5 -> text();
            case 6 -> rare();
            case 7 -> choices.bytes(4);
            case 8 -> choices.of(List.of(Double.NaN, 1.5f, BigDecimal.ONE, (byte) 1, Date.from(Instant.EPOCH)));
            case 9 -> null;
            case 10 -> table(depth);
            default -> {
                List<Object> list = new ArrayList<>();
                while (choices.oneIn(2)) {
                    list.add(value(depth + 1));
                }
                yield list;
            }
        };
    }

    private String text() {
        return switch (choices.below(16)) {
            case 13 -> "";
            case 14 -> "n".repeat(255);
            case 15 -> new String(choices.bytes(20), UTF_8);
            default -> choices.of(Vocabulary.VALUES);
        };
    }

    private String queue() {
        return choices.oneIn(32) ? text() : choices.of(QUEUES);
    }

    private String exchange() {
        return choices.oneIn(32) ? text() : choices.of(EXCHANGES);
    }

    private String key() {
        return choices.oneIn(32) ? text() : choices.of(KEYS);
    }

    private boolean rare() {
        return choices.oneIn(4);
    }
}
