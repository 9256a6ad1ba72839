package io.turnout.stress.fuzz;

import java.util.List;
import java.util.stream.Stream;

/** Words that mean something to the broker, which a fuzzer would take long to spell. */
final class Vocabulary {
    static final List<String> ARGUMENTS = words("""
            x-message-ttl x-expires x-max-length x-max-length-bytes x-max-priority x-overflow x-queue-type x-max-age
            x-dead-letter-exchange x-dead-letter-routing-key x-single-active-consumer x-delivery-limit x-priority
            x-stream-offset x-match alternate-exchange x-death CC BCC count queue reason h""");

    static final List<String> VALUES = words("""
            q e 0 1 -1 999999999999999999 true false stream quorum classic first last next any all 1s drop-head
            reject-publish reject-publish-dlx amq.topic amq.fanout guest rejected expired 😀""");

    private Vocabulary() {}

    static List<String> words(String text, String... more) {
        return Stream.concat(Stream.of(text.split("\\s")), Stream.of(more)).toList();
    }
}
