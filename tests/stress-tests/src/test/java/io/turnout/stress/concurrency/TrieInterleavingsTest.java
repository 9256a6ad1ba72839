package io.turnout.stress.concurrency;

import io.turnout.engine.internal.match.Matcher;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.internal.match.Trie;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the writer is in the middle of, a match finds each standing binding and none that does not fit its key. */
@Tag("interleavings")
class TrieInterleavingsTest {
    @ParameterizedTest
    @ValueSource(classes = {BindingMovesAListAndGrows.class, UnbindingShrinksAList.class, UnbindingRebuilds.class})
    void whileMatching(Class<? extends Race> race) throws NoSuchMethodException {
        Race.explore(race, 2);
    }

    public static class BindingMovesAListAndGrows extends Matching {
        /** Leaves room for the list to move within the tables that are being read, and none for another node. */
        public BindingMovesAListAndGrows() {
            bind("b", UNFIT);
            bind("c", UNFIT);
            bind("d", UNFIT);
        }

        @Override
        protected void first() {
            bind("a.*", CHANGING);
            changed = true;
            bind("a.*.longer-than-a-piece", UNFIT);
        }

        @Override
        protected void second() {
            boolean wasBound = changed;
            check(findsChanging() || !wasBound, "a binding is seen once it is made");
        }
    }

    public static class UnbindingShrinksAList extends Matching {
        private final Trie.Entry loop = bind("a.#", CHANGING);
        private final Trie.Entry neighbour = bind("a.*", CHANGING);

        /** Leaves the list one blank short of being moved. */
        public UnbindingShrinksAList() {
            List.of(bind("a.*", UNFIT), bind("a.*", UNFIT), bind("a.*", UNFIT)).forEach(trie::remove);
        }

        @Override
        protected void first() {
            trie.remove(neighbour);
            trie.remove(loop);
            changed = true;
        }

        @Override
        protected void second() {
            boolean wasUnbound = changed;
            check(!findsChanging() || !wasUnbound, "a binding is gone once it is removed");
        }
    }

    public static class UnbindingRebuilds extends Matching {
        private final Trie.Entry lastStraw = bind("x.*", UNFIT);

        /** Leaves the waste just short of what makes a rebuild worth its while. */
        public UnbindingRebuilds() {
            trie.remove(bind("y" + ".".repeat(200) + "*", UNFIT));
            trie.remove(bind("z" + ".".repeat(56) + "*", UNFIT));
        }

        @Override
        protected void first() {
            trie.remove(lastStraw);
        }

        @Override
        protected void second() {
            check(!findsChanging(), "nothing else was bound");
        }
    }

    abstract static class Matching extends Race {
        static final int STANDING = 1;
        static final int CHANGING = 2;
        static final int UNFIT = 3;

        final Trie<Trie.Entry> trie = new Trie<>();
        volatile boolean changed;

        Matching() {
            bind("a.*", STANDING);
        }

        final Trie.Entry bind(String pattern, int target) {
            Trie.Entry entry = new Trie.Entry(PaddedKey.encodePattern(pattern), true, target);
            trie.add(entry);
            return entry;
        }

        final boolean findsChanging() {
            Targets found = new Targets();
            new Matcher().match(trie, new PaddedKey().set("a.b"), found);
            check(!found.destinations().add(STANDING), "a standing binding is always found");
            check(found.destinations().add(UNFIT), "a pattern that does not fit is never found");
            return !found.destinations().add(CHANGING);
        }
    }
}
