package io.turnout.engine.internal.route;

import io.turnout.engine.DestinationKind;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.RingScanner;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import io.turnout.engine.spi.ViewRotation;
import org.jspecify.annotations.Nullable;

/** A ring reader that turns the ids in each event into its own destinations. */
public class RoutedReader extends RingScanner implements RingReader, Matches {
    private final Topology topology;
    private final String name;
    private final Runnable noteLastIndexes = this::noteLastIndexes;
    private @Nullable Visitor visitor;
    private @Nullable Router router;
    private long notedUntil = -1;

    protected RoutedReader(Ring ring, Topology topology, String name, Runnable wake) {
        this(ring, topology, name, new ViewRotation(), wake);
    }

    public RoutedReader(Ring ring, Topology topology, String name, ViewRotation views, Runnable wake) {
        super(ring, views, wake);
        this.topology = topology;
        this.name = name;
    }

    @Override
    public final int poll(Visitor next, int limit) {
        setVisitor(next);
        return scan(limit);
    }

    @Override
    public final void peek(long sequence, Visitor next) {
        setVisitor(next);
        visit(sequence);
    }

    @Override
    protected void onEvent() {
        EventView event = view();
        event.endOfBatch(index() == batchEnd());
        if (visitor != null) {
            visitor.onEvent(event, this);
        }
    }

    @Override
    public final Destination newDestination(String destinationName, Object attachment, boolean mustBeRecorded) {
        return topology.newTarget(destinationName, this, attachment, mustBeRecorded);
    }

    @Override
    public final @Nullable Object attachment(int number) {
        Target target = target(number);
        return target != null && target.reader == this ? target.attachment : null;
    }

    @Override
    public final boolean mustBeRecorded() {
        for (int number = 0; number < count(); number++) {
            Target target = target(number);
            if (target != null && target.mustBeRecorded) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final String toString() {
        return name;
    }

    protected DestinationKind destinationKind() {
        return DestinationKind.QUEUE;
    }

    /** Tells whether no later event of this batch goes to that match. The first to ask pays for one look ahead. */
    protected final boolean isLastInBatch(int number) {
        if (notedUntil < batchEnd()) {
            notedUntil = batchEnd();
            lookAhead(noteLastIndexes);
        }
        Target target = target(number);
        return target == null || target.lastIndexInBatch <= index();
    }

    /** Tells whether the current event goes to the destination, whichever reader's that is. */
    protected final boolean goesTo(Destination destination) {
        Target wanted = (Target) destination;
        for (int number = 0; number < count(); number++) {
            if (match(number) == wanted.id) {
                return target(number) == wanted;
            }
        }
        return false;
    }

    final Router router() {
        if (router == null) {
            router = new Router(topology);
        }
        return router;
    }

    @SuppressWarnings("ReferenceEquality") // only to skip the store
    private void setVisitor(Visitor next) {
        if (visitor != next) {
            visitor = next;
        }
    }

    private void noteLastIndexes() {
        for (int number = 0; number < count(); number++) {
            Target target = target(number);
            if (target != null && target.reader == this) {
                target.lastIndexInBatch = index();
            }
        }
    }

    private @Nullable Target target(int number) {
        return topology.target(match(number), routingVersion());
    }
}
