package io.turnout.bus.zmq;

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
final class Interests {
    private static final int MAX_PER_PEER = 100_000;

    record Prefix(String bus, String text) {}

    /** A subscription. VOLTTRON keeps those to this platform and those to all platforms apart. */
    record Interest(Peer peer, String platform, Prefix prefix) {}

    private final Map<Prefix, Set<Interest>> byPrefix = new HashMap<>();
    /** How many prefixes there are of each length: a topic is looked up once for each length. */
    private final NavigableMap<Integer, Integer> lengths = new TreeMap<>();

    private long publications;

    void add(Interest interest) {
        if (interest.peer().interests.size() >= MAX_PER_PEER
                && !interest.peer().interests.contains(interest)) {
            throw new IllegalArgumentException("an agent has at most " + MAX_PER_PEER + " subscriptions");
        }
        if (interest.peer().interests.add(interest)) {
            byPrefix.computeIfAbsent(interest.prefix(), prefix -> new LinkedHashSet<>())
                    .add(interest);
            lengths.merge(interest.prefix().text().length(), 1, Integer::sum);
        }
    }

    void remove(Interest interest) {
        if (interest.peer().interests.remove(interest)) {
            byPrefix.computeIfPresent(
                    interest.prefix(), (prefix, all) -> all.remove(interest) && all.isEmpty() ? null : all);
            lengths.computeIfPresent(
                    interest.prefix().text().length(), (length, count) -> count == 1 ? null : count - 1);
        }
    }

    void forEach(BiConsumer<Prefix, Set<Interest>> action) {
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
            for (Interest interest : byPrefix.getOrDefault(new Prefix(bus, topic.substring(0, length)), Set.of())) {
                if (interest.peer().lastPublication != number) {
                    interest.peer().lastPublication = number;
                    subscribers.add(interest.peer());
                }
            }
        }
        return subscribers;
    }
}
