package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.internal.match.Matcher;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.internal.match.Trie;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Each line binds ({@code +}) or unbinds ({@code -}) a pattern, or is a key that must match as the reference says. */
class PatternsFuzzTest extends FuzzTarget {
    @Override
    protected List<byte[]> seeds() {
        return texts(
                "+a.*.c.#\n+#\n+*\n+a.#.b\n+a.b\n+\na.b.c\n\na..b\n-#\n-a.b\na.b\n+a.b\na.b",
                "+#.a.#.a.#.b\n+#.#.*\n+sixteen-sixteen-.*\n+eight888.#\na.a.a.a.b\nsixteen-sixteen-.x\neight888");
    }

    @Override
    protected boolean check(byte[] input) {
        Trie<Trie.Entry> trie = new Trie<>();
        Matcher matcher = new Matcher();
        PaddedKey key = new PaddedKey();
        Map<String, Trie.Entry> bound = new LinkedHashMap<>();
        int targets = 0;
        boolean anyMatch = false;
        for (String whole : new String(input, ISO_8859_1).split("\n", -1)) {
            String line = whole.substring(0, Math.min(whole.length(), PaddedKey.MAX_LENGTH));
            if (line.startsWith("+") || line.startsWith("-")) {
                String pattern = line.substring(1);
                Trie.Entry earlier = bound.remove(pattern);
                if (line.startsWith("+")) {
                    bound.put(pattern, new Trie.Entry(pattern.getBytes(ISO_8859_1), true, ++targets));
                    trie.add(bound.get(pattern));
                }
                if (earlier != null) {
                    trie.remove(earlier);
                }
            } else {
                Targets found = new Targets();
                anyMatch |= matcher.match(trie, key.set(line.getBytes(ISO_8859_1), 0, line.length()), found);
                int[] ids = Arrays.copyOf(
                        found.destinations().ids(), found.destinations().size());
                Arrays.sort(ids);
                assertThat(ids).isEqualTo(reference(bound, words(line)));
            }
        }
        return anyMatch;
    }

    private static int[] reference(Map<String, Trie.Entry> bound, List<String> key) {
        return bound.entrySet().stream()
                .filter(entry -> Wildcards.match(words(entry.getKey()), key, "*", "#"))
                .mapToInt(entry -> entry.getValue().target())
                .toArray();
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\\.", -1));
    }
}
