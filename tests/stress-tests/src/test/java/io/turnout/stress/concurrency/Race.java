package io.turnout.stress.concurrency;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.stress.Length;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/**
 * What a few threads do at once to what a subclass's constructor has set up. Lincheck runs it again and again, switching
 * threads at other accesses to shared memory each time. That finds steps in the wrong order whatever the machine's load,
 * but does not model a processor's own reordering.
 */
public abstract class Race {
    private static final int SCHEDULES = Length.quickOrLong(100, 5000);

    /** Lincheck cannot trace views of byte arrays. Each call on these counts as one step. */
    private static final String[] UNTRACED = {
        "io.turnout.engine.internal.ring.Layout",
        PaddedKey.class.getName(),
        Slice.class.getName(),
        IdSet.class.getName()
    };

    private Throwable failure;

    protected abstract void first();

    protected abstract void second();

    protected void third() {}

    /** Checks the state once all threads are done. */
    protected void afterwards() {}

    public static void explore(Class<? extends Race> race, int threads) throws NoSuchMethodException {
        List<List<Actor>> actors = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++) {
            actors.add(List.of(new Actor(Race.class.getMethod("act", int.class), List.of(thread))));
        }
        new ModelCheckingOptions()
                .iterations(0)
                .addCustomScenario(new ExecutionScenario(List.of(), actors, List.of(), null))
                .invocationsPerIteration(SCHEDULES)
                .addGuarantee(forClasses(UNTRACED).allMethods().ignore())
                .loopBound(1000) // copying a table is a long loop, and no livelock
                .verifier(EpsilonVerifier.class)
                .minimizeFailedScenario(false)
                .check(race);
    }

    /** Keeps what a thread throws, which Lincheck would take for an ordinary result. */
    public final void act(int thread) {
        try {
            switch (thread) {
                case 0 -> first();
                case 1 -> second();
                default -> third();
            }
        } catch (RuntimeException | AssertionError e) {
            failure = e;
        }
    }

    @Validate
    public final void validate() {
        if (failure != null) {
            throw new AssertionError(failure);
        }
        afterwards();
    }

    /** Stands in for AssertJ, every step of which Lincheck would trace. */
    protected static void check(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError(promise);
        }
    }
}
