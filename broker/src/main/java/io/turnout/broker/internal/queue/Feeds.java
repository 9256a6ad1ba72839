package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.Arguments;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.ConsumerOptions;

/** Chooses how a new consumer reads its queue. */
public final class Feeds {
    private final Persistence persistence;
    private final Storage storage;
    private final Arrivals arrivals;
    private final SteadyClock clock;

    public Feeds(Persistence persistence, Storage storage, Arrivals arrivals, SteadyClock clock) {
        this.persistence = persistence;
        this.storage = storage;
        this.arrivals = arrivals;
        this.clock = clock;
    }

    public static Feed live(ConsumerOptions options) {
        return picksFromShared(options) ? new FilterFeed() : Feed.HEAD;
    }

    public Feed of(Queue queue, ConsumerOptions options, Access access) {
        Arguments arguments = new Arguments(options.arguments(), queue.toString());
        StreamOffset offset = StreamOffset.parse(arguments, clock.wallMillis());
        if (queue.settings.stream) {
            return new StreamFeed(queue.contents, persistence, offset);
        }
        if (offset.kind() == StreamOffset.Kind.NEXT) {
            return live(options);
        }
        access.checkReplay();
        if (queue.settings.maxPriority > 0 || picksFromShared(options)) {
            throw arguments.invalid(
                    StreamOffset.ARGUMENT,
                    "replay needs a queue that is read in order, with no priorities or selector");
        }
        return new ReplayFeed(queue, access, persistence, storage, arrivals.position(), arrivals.ringSize(), offset);
    }

    private static boolean picksFromShared(ConsumerOptions options) {
        return options.filter() != null && !options.dropsFiltered();
    }
}
