package io.turnout.engine.internal.route;

import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.Matcher;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.internal.match.Trie;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.HeadersMatch;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's working memory for finding, in the index of {@link HeaderRules}, the bindings that may match. */
final class HeaderSearch implements LongConsumer {
    /** Every event is looked up under this hash. */
    static final long ALWAYS = 0;

    private final Matcher matcher;
    private final PaddedKey key = new PaddedKey();
    private final Targets found = new Targets();
    private @Nullable Trie<?> index;

    HeaderSearch(Matcher matcher) {
        this.matcher = matcher;
    }

    /** Most exchanges have only bindings that ask for values, which spares more than half of the look-ups. */
    IdSet candidates(Trie<?> index, FieldTable headers, boolean byValuesOnly) {
        this.index = index;
        found.destinations().clear();
        if (!byValuesOnly) {
            accept(ALWAYS);
        }
        HeadersMatch.forEachHash(headers, !byValuesOnly, this);
        this.index = null;
        return found.destinations();
    }

    @Override
    public void accept(long hash) {
        matcher.match(Objects.requireNonNull(index), key.setHash(hash), found);
    }
}
