package io.turnout.engine.internal.route;

import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.HeadersMatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The bindings of a headers exchange. Matching takes no lock; the topology's monitor guards the rest. */
final class HeaderRules {
    private record Condition(HeadersMatch match, Rule rule) {}

    private final Map<Rule, Integer> places = new HashMap<>(0);
    private volatile AtomicReferenceArray<@Nullable Condition> conditions = new AtomicReferenceArray<>(0);
    private int used;

    boolean match(FieldTable headers, Targets found) {
        AtomicReferenceArray<@Nullable Condition> all = conditions;
        boolean any = false;
        for (int i = 0; i < all.length(); i++) {
            Condition condition = all.getAcquire(i);
            if (condition != null && condition.match.matches(headers)) {
                found.add(condition.rule.target());
                any = true;
            }
        }
        return any;
    }

    List<Rule> rules() {
        return List.copyOf(places.keySet());
    }

    List<Rule> rulesMatching(FieldTable headers) {
        return rules().stream()
                .filter(rule -> HeadersMatch.of(rule.arguments()).matches(headers))
                .toList();
    }

    void add(Rule rule) {
        Condition condition = new Condition(HeadersMatch.of(rule.arguments()), rule);
        if (used == conditions.length()) {
            repack();
        }
        places.put(rule, used);
        conditions.set(used++, condition);
    }

    void remove(Rule rule) {
        Integer place = places.remove(rule);
        if (place != null) {
            conditions.set(place, null);
        }
        if (places.size() < used / 4) {
            repack();
        }
    }

    private void repack() {
        AtomicReferenceArray<@Nullable Condition> packed = new AtomicReferenceArray<>(2 * places.size() + 1);
        used = 0;
        for (Map.Entry<Rule, Integer> place : places.entrySet()) {
            packed.set(used, conditions.get(place.getValue()));
            place.setValue(used++);
        }
        conditions = packed;
    }
}
