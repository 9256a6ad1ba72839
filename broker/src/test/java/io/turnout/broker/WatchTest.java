package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.Peer.properties;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Traffic;
import io.turnout.broker.spi.Watch;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchTest {
    @AutoClose
    private final Rig rig = Rig.inMemory();

    private final Peer peer = rig.connect();
    private final List<String> seen = new ArrayList<>();

    @Test
    void aWatchChangesNothingAboutWhereEventsGo() {
        peer.topology.declareExchange("x", "direct", false, true, false, Map.of("alternate-exchange", "amq.fanout"));
        peer.queue("rest").bind("rest", "amq.fanout", "");
        Peer watcher = rig.connect();
        follow(watcher, "x", "a.*");
        follow(watcher, "amq.topic", "#");

        peer.publish("x", "a.1", "matched").publish("x", "b.1", "unmatched");
        Peer.publish(peer.session, "amq.topic", "k", properties(), "mandatory", Traffic.MANDATORY);
        rig.settle();
        watcher.client.close();
        peer.publish("x", "a.2", "late");

        assertThat(peer.drain("rest")).containsExactly("matched", "unmatched", "late");
        assertThat(peer.told).containsExactly("returned mandatory from amq.topic/k");
        assertThat(seen).containsExactly("matched", "mandatory");
    }

    @Test
    void aWatchNeedsWhatABindingWouldAndShowsOnlyReadableKeys() {
        Peer narrow = rig.connect(User.of("narrow", "")
                .onlyIn("/", Permissions.of("", "", "^amq\\.(topic|none)$"))
                .withTopic("/", "amq.topic", new TopicPermissions("", "^public\\.[^.]*$")));
        assertRefused(ACCESS_REFUSED, "amq.direct", () -> follow(narrow, "amq.direct", "#"));
        assertRefused(ACCESS_REFUSED, "topic '#'", () -> follow(narrow, "amq.topic", "#"));
        assertRefused(NOT_FOUND, "amq.none", () -> follow(narrow, "amq.none", "#"));
        assertRefused(ACCESS_REFUSED, "nameless", () -> follow(peer, "", "#"));
        Watch watch = follow(narrow, "amq.topic", "public.#");
        assertRefused(ACCESS_REFUSED, "replay", watch::history);

        peer.publish("amq.topic", "public.a", "shown").publish("amq.topic", "public.a.b", "hidden");
        rig.settle();

        assertThat(seen).containsExactly("shown");
    }

    @Test
    void privateAndSecretEventsAndOtherVirtualHostsStayHidden() {
        follow(peer, "amq.topic", "#");
        rig.engine
                .publisher(rig.engine.virtualHost("other").exchange("amq.topic"))
                .publish("k", new byte[0]);
        Inlet inlet = ((EngineAccess) rig.engine).openInlet();
        for (int flags : List.of(EventFlags.PRIVATE, EventFlags.UNRECORDED)) {
            inlet.begin(rig.engine.exchange("amq.topic"), Slice.of("k"));
            inlet.claim(new Slice(), 0, flags, 0);
            inlet.commit();
        }
        assertThat(inlet.flush()).isTrue();
        peer.publish("amq.topic", "k", "shown");
        rig.settle();

        assertThat(seen).containsExactly("shown");
    }

    @Test
    void aWatchDoesNotPassToALaterExchangeOfTheSameName() {
        peer.topology.declareExchange("x", "topic", false, false, false, NONE);
        Watch watch = follow(peer, "x", "#");
        assertThat(watch.isExchangeDeleted()).isFalse();

        peer.topology.deleteExchange("x", false);
        peer.topology.declareExchange("x", "topic", false, false, false, NONE);
        peer.publish("x", "k", "later");
        rig.settle();

        assertThat(watch.isExchangeDeleted()).isTrue();
        assertThat(seen).isEmpty();
    }

    private Watch follow(Peer watcher, String exchange, String pattern) {
        Watch watch = watcher.client.watch(exchange, pattern);
        watch.follow(event -> seen.add(event.body().toString()));
        return watch;
    }
}
