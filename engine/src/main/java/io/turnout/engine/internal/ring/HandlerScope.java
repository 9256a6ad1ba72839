package io.turnout.engine.internal.ring;

/** Knows which threads are handling an engine's events. The engine may be waiting for them, so they never wait for it. */
public final class HandlerScope {
    /** How many deliveries one thread is inside. */
    public static final class Depth {
        private int count;

        public void leave() {
            count--;
        }
    }

    private final ThreadLocal<Depth> depths = ThreadLocal.withInitial(Depth::new);

    public Depth enter() {
        Depth depth = depths.get();
        depth.count++;
        return depth;
    }

    public boolean isInside() {
        return depths.get().count > 0;
    }
}
