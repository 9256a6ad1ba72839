package io.turnout.engine.internal.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrieTest {
    // Lengths around the eight-byte pieces, and bytes that a sloppy scan would take for a dot or for padding.
    private static final String[] WORDS = {
        "a",
        "a",
        "b",
        "b",
        "",
        "*",
        "#",
        "*",
        "#",
        "a\0",
        "/",
        "é",
        "**",
        "seven77",
        "eight888",
        "eight889",
        "sixteen-sixteen-",
        "sixteen-sixteen-x"
    };

    private final Trie<Trie.Entry> trie = new Trie<>();
    private final Matcher matcher = new Matcher();

    private static boolean reference(List<String> pattern, List<String> key) {
        if (pattern.isEmpty()) {
            return key.isEmpty();
        }
        List<String> rest = pattern.subList(1, pattern.size());
        if (pattern.get(0).equals("#")) {
            return reference(rest, key) || (!key.isEmpty() && reference(pattern, key.subList(1, key.size())));
        }
        return !key.isEmpty()
                && (pattern.get(0).equals("*") || pattern.get(0).equals(key.get(0)))
                && reference(rest, key.subList(1, key.size()));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void agreesWithTheReferenceWhileBindingsComeAndGo(long seed) {
        Random random = new Random(seed);
        Map<Trie.Entry, List<String>> patterns = new HashMap<>();
        List<Trie.Entry> live = new ArrayList<>();
        for (int step = 0; step < 6_000; step++) {
            boolean growing = step / 1000 % 2 == 0;
            if (live.isEmpty() || random.nextInt(10) < (growing ? 7 : 3)) {
                String pattern = randomText(random);
                live.add(add(pattern, 1 + random.nextInt(300)));
                patterns.put(live.get(live.size() - 1), words(pattern));
            } else {
                trie.remove(live.remove(random.nextInt(live.size())));
            }
            String key = randomText(random);
            Set<Integer> expected = live.stream()
                    .filter(entry -> reference(patterns.get(entry), words(key)))
                    .map(Trie.Entry::target)
                    .collect(Collectors.toSet());
            assertThat(match(key)).as("step %d, key '%s'", step, key).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** In a small table, a {@code #} often has one pattern to itself, and the walk then leaves it early. */
    @Test
    void aFewPatternsWithManyLoopsAgreeWithTheReference() {
        Random random = new Random(5);
        for (int round = 0; round < 3_000; round++) {
            Trie<Trie.Entry> small = new Trie<>();
            List<String> key = pick(random, 12, "a", "b");
            List<Integer> expected = new ArrayList<>();
            for (int target = 1; target <= 3; target++) {
                List<String> pattern = pick(random, 9, "#", "#", "#", "a", "a", "b", "*");
                small.add(new Trie.Entry(PaddedKey.encodePattern(String.join(".", pattern)), true, target));
                if (reference(pattern, key)) {
                    expected.add(target);
                }
                assertThat(match(small, String.join(".", key)))
                        .as("round %d", round)
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    @Test
    void manyLoopsDoNotMakeMatchingExponential() {
        add("#.a.".repeat(60) + "#.b", 1);
        assertThat(match("a.".repeat(126) + "a")).isEmpty();
        assertThat(match("a.".repeat(126) + "b")).containsExactly(1);
    }

    @Test
    void unbindingFreesWhatBindingUsed() {
        add("kept.#", 1);
        for (int i = 0; i < 200_000; i++) {
            trie.remove(add("session." + i + ".a-rather-long-word.*", 2));
            trie.remove(add("kept.#", 3));
        }
        Tables tables = trie.tables();
        assertThat(tables.nodes.length + tables.pieces.length + tables.targets.length)
                .isLessThan(10_000);
        assertThat(match("kept.x")).containsExactly(1);
    }

    @Test
    void aReaderNeverMissesAStandingBindingWhileTablesGrowAndShrink() {
        add("a.*.c", 1);
        add("a.b.c", 2);
        add("#.c", 3);
        CompletableFuture<Void> churn = CompletableFuture.runAsync(
                () -> {
                    for (int round = 0; round < 30; round++) {
                        List<Trie.Entry> entries = new ArrayList<>();
                        for (int i = 0; i < 3_000; i++) {
                            entries.add(add(i % 3 == 0 ? "a.*.c" : "a." + i + ".#", 4 + i % 3));
                        }
                        entries.forEach(trie::remove);
                    }
                },
                task -> new Thread(task).start());
        do {
            assertThat(match("a.b.c")).contains(1, 2, 3).doesNotContain(5, 6);
        } while (!churn.isDone());
        churn.join();
    }

    private Trie.Entry add(String pattern, int target) {
        Trie.Entry entry = new Trie.Entry(PaddedKey.encodePattern(pattern), true, target);
        trie.add(entry);
        return entry;
    }

    private List<Integer> match(String key) {
        return match(trie, key);
    }

    private List<Integer> match(Trie<?> trie, String key) {
        Targets found = new Targets();
        PaddedKey padded =
                new PaddedKey().set("left.over.from.an.earlier.key.........").set(key);
        matcher.match(trie, padded, found);
        return Arrays.stream(found.destinations().ids(), 0, found.destinations().size())
                .boxed()
                .toList();
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\\.", -1));
    }

    private static String randomText(Random random) {
        return String.join(".", pick(random, 6, Arrays.copyOf(WORDS, random.nextBoolean() ? 9 : WORDS.length)));
    }

    private static List<String> pick(Random random, int countBound, String... words) {
        return Stream.generate(() -> words[random.nextInt(words.length)])
                .limit(random.nextInt(countBound))
                .toList();
    }
}
