package io.turnout.benchmarks.bus;

import io.turnout.bus.BusSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Scratch;
import java.util.List;
import java.util.Set;

/** {@link Traffic} as VOLTTRON's publications, between two agents on ZeroMQ. */
final class Agents {
    private Agents() {}

    static String envelope(Traffic traffic) {
        return "{\"bus\":\"\",\"headers\":{},\"message\":\"" + "x".repeat(traffic.body.length) + "\"}";
    }

    /** Returns a new platform, which has no router yet. */
    static PlatformConfig platform(Traffic traffic, boolean curve) {
        List<BusSettings> address = List.of(BusSettings.of("tcp://127.0.0.1:" + Ports.free(1)[0]));
        PlatformConfig platform =
                new PlatformConfig(traffic.own(Scratch.create()).path(), "zmq", "bench", address, curve, Set.of());
        List.of("publisher", "subscriber").forEach(platform::enrol);
        return platform;
    }

    static Traffic.Sender connect(Traffic traffic, PlatformConfig platform) {
        traffic.own(VipConnection.open(platform.agent("subscriber")))
                .subscribe(VipSource.publications("psim"), message -> traffic.onReceived());
        VipConnection publisher = traffic.own(VipConnection.open(platform.agent("publisher")));
        String envelope = envelope(traffic);
        return key -> publisher.send(VipMessage.of("", "", "pubsub", "publish", Traffic.KEYS[key], envelope));
    }
}
