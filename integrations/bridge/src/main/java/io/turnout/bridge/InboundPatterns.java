package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.bus.BusException;
import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers the order in which a bridge was given its inbound patterns. A message that fits several is taken from the
 * oldest one's queue, since a newer queue lacks what came before it was made.
 */
final class InboundPatterns {
    private InboundPatterns() {}

    /** Returns the route's patterns, oldest first, and reports each that it no longer has. */
    static List<String> oldestFirst(Route route, Identity identity, Journal journal) {
        Path file = journal.directory().resolve(route.name() + ".inbound");
        try {
            List<String> known = Files.exists(file)
                    ? Files.readAllLines(file).stream()
                            .map(line -> URLDecoder.decode(line, UTF_8))
                            .toList()
                    : List.of();
            for (String pattern : known) {
                if (!route.inbound().contains(pattern)) {
                    route.remote()
                            .report(new BusException("the bridge " + route.name() + " no longer reads the queue "
                                    + identity.queueFor(pattern) + ", which grows until it is deleted"));
                }
            }
            List<String> patterns = Stream.concat(
                            known.stream().filter(route.inbound()::contains), route.inbound().stream())
                    .distinct()
                    .toList();
            if (!patterns.equals(known)) {
                PrivateFiles.write(
                        file,
                        patterns.stream()
                                .map(pattern -> URLEncoder.encode(pattern, UTF_8) + "\n")
                                .collect(Collectors.joining()));
            }
            return patterns;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
