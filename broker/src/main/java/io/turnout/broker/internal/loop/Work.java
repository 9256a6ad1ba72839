package io.turnout.broker.internal.loop;

/** Something that the {@link Scheduler} runs, a slice at a time. */
@FunctionalInterface
public interface Work {
    /** Works until the slice is spent or nothing more can be done. Returns true to be run again without being woken. */
    boolean run(TimeSlice slice);
}
