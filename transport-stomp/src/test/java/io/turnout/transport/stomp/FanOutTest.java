package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.stomp.Peer.Frame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Subscribers share the encoding of a message's headers, and each must still get its own frame. */
class FanOutTest extends ServerFixture {
    private record Subscriber(String version, String ack, Peer peer) {}

    @Test
    void eachSubscriberGetsEachMessageInItsOwnVersionAndAckMode() {
        List<String[]> kinds = new ArrayList<>();
        for (String version : List.of("1.0", "1.1", "1.2")) {
            for (String ack : List.of("auto", "client", "client-individual")) {
                kinds.addAll(Collections.nCopies(3, new String[] {version, ack}));
            }
        }
        Collections.shuffle(kinds, new Random(3));
        List<Subscriber> subscribers = new ArrayList<>();
        for (String[] kind : kinds) {
            Peer peer = client("accept-version:" + kind[0]);
            peer.subscribe("s" + subscribers.size(), "/topic/news.*", "ack:" + kind[1]);
            subscribers.add(new Subscriber(kind[0], kind[1], peer));
        }

        client().send("/topic/news.first", "one", "path:c\\c\\\\dir", "content-type:text/plain")
                .send("/topic/news.second", "two");

        for (Subscriber subscriber : subscribers) {
            Frame first = subscriber.peer().message();
            assertThat(first.headers())
                    .containsEntry("subscription", "s" + subscribers.indexOf(subscriber))
                    .containsEntry("destination", "/topic/news.first")
                    .containsEntry("path", "c:\\dir")
                    .containsEntry("content-type", "text/plain");
            boolean acknowledges = !subscriber.ack().equals("auto");
            assertThat(first.header("message-id")).matches(acknowledges ? "0[ci]1" : "0");
            assertThat(first.headers().containsKey("ack"))
                    .isEqualTo(acknowledges && subscriber.version().equals("1.2"));

            Frame second = subscriber.peer().message();
            assertThat(second.headers())
                    .containsEntry("destination", "/topic/news.second")
                    .doesNotContainKeys("path", "content-type");
            assertThat(List.of(first.body(), second.body())).containsExactly("one", "two");
        }
    }
}
