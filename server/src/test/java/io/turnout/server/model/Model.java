package io.turnout.server.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Where every confirmed message is, once the server has come to rest. */
final class Model {
    final Ledger ledger = new Ledger();
    final Map<String, ModelQueue> queues = new LinkedHashMap<>();
    // Since the server started.
    private long refused;
    private long droppedLetters;

    List<ModelQueue> add(List<Spec> specs) {
        List<ModelQueue> chain = new ArrayList<>();
        specs.forEach(spec -> chain.add(new ModelQueue(spec, chain, ledger)));
        chain.forEach(queue -> queues.put(queue.spec.name, queue));
        return chain;
    }

    /** Returns false if any of the queues refuses the message. */
    boolean publish(Message message, List<ModelQueue> targets) {
        long refusals =
                targets.stream().filter(queue -> !queue.offer(message, "")).count();
        refused += refusals;
        ledger.note(refusals == 0 ? "confirmed" : "refused");
        return refusals == 0;
    }

    /** Moves dead letters on and feeds readers, until nothing more can move. */
    void settle() {
        for (boolean moved = true; moved; ) {
            moved = false;
            for (ModelQueue queue : queues.values()) {
                for (Reader reader : queue.readers) {
                    moved |= reader.fill();
                }
                moved |= sendDeadLetters(queue);
            }
        }
    }

    void restart(boolean killed) {
        refused = 0;
        droppedLetters = 0;
        queues.values().forEach(queue -> queue.restart(killed));
    }

    /** Returns what {@code /metrics} must show. */
    Map<String, Long> metrics() {
        Map<String, Long> metrics = new TreeMap<>();
        metrics.put("messages_refused_total", refused);
        metrics.put("dead_letters_dropped_total", droppedLetters);
        for (ModelQueue queue : queues.values()) {
            metrics.merge("queues", queue.exists ? 1L : 0, Long::sum);
            metrics.merge("dead_letters_waiting", (long) queue.deadLetters.size(), Long::sum);
            if (queue.exists) {
                metrics.put("queue_arrived_total " + queue, queue.arrived);
                metrics.put("queue_ready " + queue, (long) queue.ready.size());
                if (!queue.spec.isStream()) {
                    metrics.put("queue_unacked " + queue, queue.unacknowledged().count());
                }
            }
        }
        return metrics;
    }

    /** Returns the most that the journal needs for the messages in queues. */
    long neededBytes() {
        return queues.values().stream()
                .flatMapToLong(queue ->
                        queue.entries().stream().mapToLong(entry -> journalBytes(queue, entry.message.bytes())))
                .sum();
    }

    /** Allows for the headers that a message gains at each death on its way. */
    static long journalBytes(ModelQueue queue, int bodyBytes) {
        return bodyBytes + 64 + 256L * (queue.chain.size() - 1);
    }

    private boolean sendDeadLetters(ModelQueue source) {
        ModelQueue target = queues.get(source.spec.deadLetterTo);
        boolean routed = target != null && target.exists;
        int sent = 0;
        for (Entry letter : source.deadLetters) {
            if (source.spec.atLeastOnce) {
                if (!routed || !target.offerAtLeastOnce(letter.message, letter.death)) {
                    break;
                }
                ledger.note("dead letter at least once");
            } else if (routed && target.offer(letter.message, letter.death)) {
                ledger.note("dead letter at most once");
            } else {
                droppedLetters++;
                ledger.note("dead letter dropped");
            }
            sent++;
        }
        source.deadLetters.subList(0, sent).clear();
        return sent > 0;
    }
}
