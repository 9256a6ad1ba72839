package io.turnout.bus.zmq.internal.router;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Who has subscribed to which prefixes. The router's thread alone uses it. */
final class PrefixSubscriptions {
    private static final int MAX_PER_PEER = 100_000;

    record Prefix(String bus, String text) {}

    /** A subscription. VOLTTRON keeps those to this platform and those to all platforms apart. */
    record PrefixSubscription(Peer peer, String platform, Prefix prefix) {}

    private final Map<Prefix, Set<PrefixSubscription>> byPrefix = new HashMap<>();
    /** How many prefixes there are of each length: a topic is looked up once for each length. */
    private final NavigableMap<Integer, Integer> lengths = new TreeMap<>();

    private long publications;

    void add(PrefixSubscription subscription) {
        if (subscription.peer().subscriptions.size() >= MAX_PER_PEER
                && !subscription.peer().subscriptions.contains(subscription)) {
            throw new IllegalArgumentException("an agent has at most " + MAX_PER_PEER + " subscriptions");
        }
        if (subscription.peer().subscriptions.add(subscription)) {
            byPrefix.computeIfAbsent(subscription.prefix(), prefix -> new LinkedHashSet<>())
                    .add(subscription);
            lengths.merge(subscription.prefix().text().length(), 1, Integer::sum);
        }
    }

    void remove(PrefixSubscription subscription) {
        if (subscription.peer().subscriptions.remove(subscription)) {
            byPrefix.computeIfPresent(
                    subscription.prefix(), (prefix, all) -> all.remove(subscription) && all.isEmpty() ? null : all);
            lengths.computeIfPresent(
                    subscription.prefix().text().length(), (length, count) -> count == 1 ? null : count - 1);
        }
    }

    void forEach(BiConsumer<Prefix, Set<PrefixSubscription>> action) {
        byPrefix.forEach(action);
    }

    /** Returns a topic's subscribers, each once. */
    List<Peer> subscribersOf(String bus, String topic) {
        long number = ++publications;
        List<Peer> subscribers = new ArrayList<>();
        for (int length : lengths.keySet()) {
            if (length > topic.length()) {
                break;
            }
            for (PrefixSubscription subscription :
                    byPrefix.getOrDefault(new Prefix(bus, topic.substring(0, length)), Set.of())) {
                if (subscription.peer().lastPublication != number) {
                    subscription.peer().lastPublication = number;
                    subscribers.add(subscription.peer());
                }
            }
        }
        return subscribers;
    }
}
