package io.turnout.server;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.server.notation.Addresses;

/** Looks over a server's listeners before anything starts, for mistakes that would leave it less safe than meant. */
final class Exposure {
    private Exposure() {}

    static void check(ServerSettings settings) {
        settings.listeners.keySet().forEach(settings::tlsOf);
        if (settings.tls != null && settings.listeners.keySet().stream().noneMatch(Endpoint::isTls)) {
            throw new IllegalArgumentException(
                    "there is a TLS certificate, but no listener uses it: give one, such as amqp.listen-tls or --amqps");
        }
        settings.listeners.forEach((endpoint, address) -> {
            if (!endpoint.isTls()
                    && !address.isUnresolved()
                    && !address.getAddress().isLoopbackAddress()) {
                System.getLogger(TurnoutServer.class.getName())
                        .log(
                                WARNING,
                                "{0} on {1} is open to the network without TLS, so passwords and messages can be overheard",
                                endpoint.protocolName(),
                                Addresses.format(address));
            }
        });
    }
}
