package io.turnout.engine.spi;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.Matcher;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.internal.match.Trie;
import io.turnout.engine.spi.bytes.Slices;
import java.util.List;

/** Topic patterns outside any exchange, on the same trie. For one thread at a time; matching makes no garbage. */
public final class PatternSet {
    private final Trie<Trie.Entry> trie = new Trie<>();
    private final Matcher matcher = new Matcher();
    private final PaddedKey key = new PaddedKey();
    private final Targets ignored = new Targets();

    private PatternSet() {}

    /**
     * Compiles the patterns.
     *
     * @throws IllegalArgumentException if one is over 255 bytes
     */
    public static PatternSet of(List<String> patterns) {
        PatternSet set = new PatternSet();
        patterns.forEach(pattern -> set.trie.add(new Trie.Entry(PaddedKey.encodePattern(pattern), true, 1)));
        return set;
    }

    /** Tells whether any pattern matches the key. */
    public boolean matches(Slice bytes) {
        return matches(Slices.array(bytes), Slices.offset(bytes), bytes.length());
    }

    public boolean matches(byte[] bytes, int offset, int length) {
        return matcher.match(trie, key.set(bytes, offset, length), ignored);
    }
}
