package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionExpressionTest {
    private static final Rig RIG = Rig.inMemory();

    @AfterAll
    static void close() {
        RIG.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            ^[^[:upper:]]+$ ADMIN false
            ^[^[:upper:]]+$ admin true
            ^app\\.[[:alnum:]]+$ app.orders true
            ^(?P<t>app)\\. app.orders true
            ^(?<a_b>app)\\. web.orders false
            ^.$ é false
            ^..$ é true
            ^é+$ éé false
            ^app$ app\u2028 false
            ^a{1b}$ a{1b} true
            ^[]a]$ ] true
            ^[\\w-.]+$ a-b.c true
            ^(a(?i)b|c)$ C true
            ^(?i)[^[:upper:]]$ a false
            ^\\Qa.b\\E+$ a.bb true
            """)
    void anExpressionMeansWhatItDoesInPcre(String expression, String name, boolean allowed) {
        Peer byName = RIG.connect(User.named("ann").with("/", Permissions.of(expression, "", "")));
        Peer byKey = connect("ann", expression);

        assertThat(isAllowed(() -> byName.topology.declareQueue(name, false, false, false, NONE)))
                .isEqualTo(allowed);
        assertThat(isAllowed(() -> byKey.publish("amq.topic", name, ""))).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            a.b ^{username}$ a.b true
            a.b ^{username}$ axb false
            a.b ^\\Q{username}\\E\\.x$ a.b.x true
            \\E.* ^\\Q{username}\\E$ x false
            {vhost} ^{username}$ / false
            2 ^a{{username}}$ aa false
            zoë ^{vhost}{username}$ /zoë true
            ann (?<=(?:{username}|abcdefgh))x annx false
            """)
    void aVariableIsTakenLiterally(String user, String expression, String key, boolean allowed) {
        Peer peer = connect(user, expression);

        assertThat(isAllowed(() -> peer.publish("amq.topic", key, ""))).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            [a-z&&b] &&
            [a[b]] [
            [:alpha:] [:alpha:]
            [[:alfa:]] [:alfa:]
            \\p{Alpha} \\p
            \\u0041 \\u
            \\x{100} \\x
            \\0101 \\0
            (a)\\1 \\1
            (?U)a (?U)
            (?x)a (?x)
            (*UTF8)a (*UTF8)
            (?<=a?)b (?<=
            a{,2} {,2}
            a{2}{3} {3}
            (^a?){2} {2}
            (a+){2,}+ {2,}+
            [\\Qa\\E] \\Q
            """)
    void otherSyntaxIsRefusedByName(String expression, String syntax) {
        String message = "'" + syntax + "' ";

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Permissions.of("", expression, ""))
                .withMessageStartingWith(message);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TopicPermissions("", expression))
                .withMessageStartingWith(message);
    }

    private static Peer connect(String user, String keys) {
        return RIG.connect(User.of(user, "secret").withTopic("/", "amq.topic", new TopicPermissions(keys, "")));
    }

    private static boolean isAllowed(Runnable operation) {
        try {
            operation.run();
            return true;
        } catch (BrokerException e) {
            assertThat(e.code()).isEqualTo(ReplyCode.ACCESS_REFUSED);
            return false;
        }
    }
}
