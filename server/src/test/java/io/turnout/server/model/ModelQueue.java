package io.turnout.server.model;

import static io.turnout.server.model.Message.FOR_EVER;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The rules of {@code docs/queues.md} for one queue. An entry is ready, held by a reader, a dead letter, or has ended. */
final class ModelQueue {
    final Spec spec;
    /** The queues that dead letters link this one with, itself included. */
    final List<ModelQueue> chain;

    final TreeSet<Entry> ready = new TreeSet<>(Entry.DELIVERY_ORDER);
    final List<Entry> deadLetters = new ArrayList<>();
    final List<Reader> readers = new ArrayList<>();
    private final Ledger ledger;
    private long readyBytes;
    boolean exists;
    long nextPosition;
    /** Since the server started. */
    long arrived;

    ModelQueue(Spec spec, List<ModelQueue> chain, Ledger ledger) {
        this.spec = spec;
        this.chain = chain;
        this.ledger = ledger;
    }

    /** Returns false if the message is refused. */
    boolean offer(Message message, String origin) {
        List<Entry> waiting = spec.atLeastOnce && spec.refuses() ? deadLetters : List.of();
        long waitingBytes =
                waiting.stream().mapToLong(entry -> entry.message.bytes()).sum();
        if (spec.refuses() && exceedsLimits(waiting.size() + 1, waitingBytes + message.bytes())) {
            if (spec.overflow.endsWith("dlx")) {
                discard(entryOf(message, origin, false), "maxlen");
            }
            return false;
        }
        add(entryOf(message, origin, false));
        return true;
    }

    /** Returns false if an {@code at-least-once} letter has to wait. */
    boolean offerAtLeastOnce(Message message, String origin) {
        boolean hasRoom = !spec.refuses() || !exceedsLimits(1, message.bytes());
        if (hasRoom) {
            add(entryOf(message, origin, true));
        }
        return hasRoom;
    }

    /** Takes the next entry for a delivery. */
    Entry take() {
        Entry entry = remove(ready.first());
        trim();
        return entry;
    }

    /** All go back before any is dropped or comes again. */
    void requeue(List<Entry> entries) {
        for (Entry entry : entries) {
            entry.redelivered = true;
            if (spec.type.equals("quorum") && ++entry.returns > spec.deliveryLimit) {
                discard(entry, "delivery_limit");
            } else {
                makeReady(entry);
            }
        }
        trim();
    }

    void discard(Entry entry, String reason) {
        boolean eitherApplies = reason.equals("maxlen") && entry.expiryDay <= ledger.day;
        entry.death = spec.name + " " + (eitherApplies ? "(maxlen|expired)" : reason);
        ledger.note(reason);
        if (!spec.deadLetterTo.isEmpty()) {
            deadLetters.add(entry);
        }
    }

    /** Drops what is over the limits, and what has expired at the front of each priority. */
    void trim() {
        while (!spec.refuses() && exceedsLimits(0, 0)) {
            discard(remove(ready.first()), "maxlen");
        }
        for (int priority = 0; priority <= spec.maxPriority; priority++) {
            Entry head = at(priority, 0);
            for (; head != null && head.expiryDay <= ledger.day; head = at(priority, 0)) {
                discard(remove(head), "expired");
            }
        }
    }

    /** Returns the first ready entry of a priority at or after a position, or null. */
    Entry at(int priority, long position) {
        Entry entry = ready.ceiling(new Entry(null, "", priority, position, 0, false));
        return entry != null && entry.priority == priority ? entry : null;
    }

    void purge(String reason) {
        ledger.note(reason, ready.size() + deadLetters.size());
        ready.clear();
        deadLetters.clear();
        readyBytes = 0;
    }

    void delete() {
        purge("deleted");
        readers.clear();
        exists = false;
        nextPosition = 0;
        arrived = 0;
    }

    /** A stop adds nothing to delivery counts. After a kill, any message may have been delivered. */
    void restart(boolean killed) {
        for (Entry entry : unacknowledged().toList()) {
            entry.redelivered = true;
            makeReady(entry);
        }
        for (Entry entry : List.copyOf(ready)) {
            entry.redelivered |= killed && !spec.isStream();
            if (!entry.outlastsRestart) {
                remove(entry);
                ledger.note("transient");
            }
        }
        readers.clear();
        arrived = 0;
        if (!spec.durable) {
            delete();
        }
        trim();
    }

    /** A stream's readers take nothing out of it. */
    Stream<Entry> unacknowledged() {
        return spec.isStream() ? Stream.empty() : readers.stream().flatMap(reader -> reader.held.stream());
    }

    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>(ready);
        entries.addAll(deadLetters);
        unacknowledged().forEach(entries::add);
        return entries;
    }

    private Entry entryOf(Message message, String origin, boolean atLeastOnce) {
        int ttlDays = Math.min(spec.ttlDays, origin.isEmpty() ? message.ttlDays() : FOR_EVER);
        boolean kept = message.persistent() || atLeastOnce || !spec.type.equals("classic");
        int priority = Math.min(message.priority(), spec.maxPriority);
        return new Entry(message, origin, priority, nextPosition++, ledger.day + ttlDays, spec.durable && kept);
    }

    private void add(Entry entry) {
        arrived++;
        makeReady(entry);
        trim();
    }

    private void makeReady(Entry entry) {
        ready.add(entry);
        readyBytes += entry.message.bytes();
    }

    private Entry remove(Entry entry) {
        ready.remove(entry);
        readyBytes -= entry.message.bytes();
        return entry;
    }

    private boolean exceedsLimits(long moreMessages, long moreBytes) {
        return ready.size() + moreMessages > spec.maxLength || readyBytes + moreBytes > spec.maxBytes;
    }

    @Override
    public String toString() {
        return spec.name;
    }
}
