package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublicationTest {
    @Test
    void aHookCannotWriteToIt() {
        List<Throwable> refusals = new ArrayList<>();
        MessageHook writing = message -> {
            for (Slice slice : List.of(message.key(), message.properties(), message.body())) {
                refusals.add(catchThrowable(() -> slice.putByte(0, (byte) 'x')));
            }
            return true;
        };
        try (Rig rig = new Rig(engine -> null, Rig.MEMORY, Users.of(User.guest()), List.of(), List.of(writing))) {
            Peer peer = rig.connect().queue("all").bind("all", "amq.topic", "#");

            peer.publish("amq.topic", "k", "body");

            assertThat(peer.drain("all")).containsExactly("body");
            assertThat(refusals).hasSize(3).hasOnlyElementsOfType(UnsupportedOperationException.class);
        }
    }
}
