package io.turnout.broker.internal;

import io.turnout.broker.spi.ConsumerOptions;

/** Chooses how a new consumer reads its queue. */
final class Feeds {
    private Feeds() {}

    static Feed live(ConsumerOptions options) {
        return picksFromShared(options) ? new FilterFeed() : Feed.HEAD;
    }

    static Feed of(Queue queue, ConsumerOptions options, Access access) {
        Arguments arguments = new Arguments(options.arguments(), queue.toString());
        StreamOffset offset = StreamOffset.parse(arguments, queue.core.clock.wallMillis());
        if (queue.settings.stream) {
            return new StreamFeed(queue.contents, offset);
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
        return new ReplayFeed(queue, access, queue.core.ledger.journalForReplay(), offset);
    }

    private static boolean picksFromShared(ConsumerOptions options) {
        return options.filter() != null && !options.dropsFiltered();
    }
}
