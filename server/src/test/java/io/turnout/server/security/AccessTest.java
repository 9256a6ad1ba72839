package io.turnout.server.security;

import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.server.notation.Addresses;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.CertificateName;
import io.turnout.transport.common.ServerTls;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class AccessTest extends AccessContract {
    private static Engine engine;
    private static Broker broker;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        Pki pki = new Pki(directory);
        ServerTls tls = ServerTls.builder(directory.resolve("server.pem"), directory.resolve("server.key"))
                .clientAuthority(directory.resolve("ca.pem"))
                .loginBy(CertificateName.DISTINGUISHED_NAME)
                .build();
        Users users = Users.of();
        engine = Engine.start();
        WireServer server = WireServer.builder(engine)
                .users(users)
                .listen(Amqp.protocol(), Addresses.loopback(0))
                .listen(Amqp.protocol(), Addresses.loopback(0), tls)
                .listen(Stomp.protocol(), Addresses.loopback(0))
                .listen(Stomp.protocol(), Addresses.loopback(0), tls)
                .start();
        broker = new Embedded(pki, server, users);
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    @Override
    Broker broker() {
        return broker;
    }

    @Override
    boolean checksFurtherKeys() {
        return true;
    }

    private record Embedded(Pki pki, WireServer server, Users users) implements Broker {
        @Override
        public int port(String protocol) {
            return server.address(protocol).getPort();
        }

        @Override
        public void add(String user) {
            users.put(User.of(user, "secret"));
        }

        @Override
        public void permit(String user, String configure, String write, String read) {
            users.put(users.find(user).with("/", Permissions.of(configure, write, read)));
        }

        @Override
        public void permitTopics(String user, String exchange, String write, String read) {
            users.put(users.find(user).withTopic("/", exchange, new TopicPermissions(write, read)));
        }

        @Override
        public void delete(String user) {
            users.remove(user);
        }
    }
}
