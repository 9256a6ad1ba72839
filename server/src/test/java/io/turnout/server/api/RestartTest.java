package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.broker.PasswordHash;
import io.turnout.broker.User;
import io.turnout.engine.Slice;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.security.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is made at run time, and how it is kept. */
class RestartTest {
    private static final String ANN = PasswordHash.of("ann").encoded();
    // A record that removes a definition, as docs/queue-records.md has it.
    private static final int REMOVAL_BYTES = 10;
    private static final byte DEFINITION = 1;

    @TempDir
    Path directory;

    @Test
    void whatWasMadeStaysAndWhatWasDeletedStaysAway() throws IOException {
        serve(new ServerSettings(), """
                PUT vhosts/shop {'description':'tills'} -> 201
                PUT vhosts/gone {} -> 201
                PUT users/boss {'password':'boss','tags':'administrator'} -> 201
                PUT users/till {'password':'s3cret','tags':''} -> 201
                PUT permissions/shop/boss {'configure':'.*','write':'.*','read':'^j','replay':true} -> 201
                PUT permissions/gone/boss {'configure':'.*','write':'.*','read':'.*'} -> 201
                PUT topic-permissions/shop/boss {'exchange':'amq.topic','write':'^a','read':'^b'} -> 201
                PUT queues/shop/jobs {'durable':true} -> 201
                PUT queues/gone/jobs {'durable':true} -> 201
                POST exchanges/shop/amq.default/publish {'routing_key':'jobs','payload':'x','payload_encoding':'string','properties':{'delivery_mode':2}} -> 200
                DELETE vhosts/gone -> 204
                DELETE users/guest -> 204
                """);
        assertThat(directory.resolve("accounts.json")).doesNotExist();

        serve(new ServerSettings(), """
                GET whoami -> 401
                boss GET vhosts -> 200 [{'name':'/'},{'name':'shop','description':'tills'}]
                boss GET users -> 200 [{'name':'boss'},{'name':'till'}]
                boss GET permissions -> 200 [{'vhost':'shop','read':'^j','replay':true}]
                boss GET topic-permissions -> 200 [{'exchange':'amq.topic','write':'^a','read':'^b'}]
                boss GET queues -> 200 [{'vhost':'shop','name':'jobs','messages':1}]
                boss PUT vhosts/gone {} -> 201
                boss GET queues/gone -> 200 []
                """);
    }

    /** Or a crash between them would leave queues that bring back a virtual host which the accounts have deleted. */
    @Test
    void aVirtualHostLeavesTheJournalAfterAllItsQueues() throws Exception {
        try (TurnoutServer server = Servers.start(new ServerSettings().data(directory))) {
            Servers.guest(server).call("PUT", "vhosts/gone", "{}");
            try (Connection connection = Servers.connect(Servers.amqpPort(server), "guest", "guest", "gone")) {
                Channel channel = connection.createChannel();
                for (int i = 0; i < 10_000; i++) {
                    channel.queueDeclareNoWait("q" + i, true, false, false, null);
                }
            }
            Servers.guest(server).call("DELETE", "vhosts/gone", "");

            JournalAccess journal = JournalAccess.of(server.journal().orElseThrow());
            Table accounts = journal.table(TableName.ACCOUNTS);
            long ticket = accounts.write(Map.of(), Set.of("no such row"));
            assertThat(accounts.awaitCommitted(ticket, Duration.ofMinutes(1))).isTrue();
            int laterRemovals = 0;
            try (RecordCursor records = journal.openRecordCursor()) {
                for (; !records.read(ticket).toString().contains("vhost gone"); ticket--) {
                    Slice record = records.read(ticket);
                    laterRemovals += record.length() == REMOVAL_BYTES && record.getByte(1) == DEFINITION ? 1 : 0;
                }
            }
            assertThat(laterRemovals).isZero();
        }
    }

    @Test
    void theConfigsUsersAreNeitherChangedNorStored() {
        serve(new ServerSettings().user(User.of("boss", "boss").withTags(Set.of(User.ADMINISTRATOR))), """
                GET whoami -> 401
                boss PUT users/boss {'password':'other','tags':''} -> 400
                boss DELETE users/boss -> 400
                boss PUT vhosts/shop {} -> 201
                """);

        serve(new ServerSettings(), "GET users -> 200 [{'name':'guest'}]");
    }

    @Test
    void aUserOfEveryVirtualHostCanLoseOne() {
        serve(new ServerSettings(), """
                PUT vhosts/shop {} -> 201
                DELETE permissions/%2F/guest -> 204
                """);

        serve(new ServerSettings(), """
                PUT queues/%2F/q {} -> 401
                PUT queues/shop/q {} -> 201
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                     | the file is empty
            {'turnout_accounts_format':1,'users':[ | not valid JSON at line 1
            {'turnout_accounts_format':2}          | this Turnout reads format 1, not 2
            {'users':[]}                           | turnout_accounts_format
            """)
    void aFileThatCannotBeReadStopsTheStartRatherThanBringGuestBack(String content, String problem) throws IOException {
        Path file = Files.writeString(directory.resolve("accounts.json"), Api.quoted(content));

        assertThatThrownBy(() -> serve(new ServerSettings(), "")).hasMessageContainingAll(file.toString(), problem);
    }

    @Test
    void aFileReplacesTheUsersOfARunningServerButDoesNotBringGuestBack() throws IOException {
        Path file = directory.resolve("accounts.json");
        String replaced = """
                GET whoami -> 401
                ann GET users -> 200 [{'name':'ann'}]
                """;
        serve(new ServerSettings(), """
                PUT users/boss {'password':'boss','tags':'administrator'} -> 201
                DELETE users/guest -> 204
                """);
        try (Logs logs = new Logs();
                TurnoutServer server = Servers.start(new ServerSettings().data(directory))) {
            Files.writeString(file, "{");
            await().until(() -> logs.text().contains("as they were: java.io.IOException: " + file));
            Script.run(Servers.guest(server), "boss GET users -> 200 [{'name':'boss'}]");

            for (int time = 0; time < 2; time++) {
                Files.writeString(file, Api.quoted("""
                        {'turnout_accounts_format':1,'users':[{'name':'ann','password_hash':'%s','tags':'administrator'}]}
                        """.formatted(ANN)));
                await().until(() -> Files.notExists(file));
                Script.run(Servers.guest(server), replaced + "ann PUT users/bob {'tags':''} -> 201");
            }
            Script.run(Servers.guest(server), "ann DELETE users/bob -> 204");
        }
        serve(new ServerSettings(), replaced);
    }

    private void serve(ServerSettings settings, String script) {
        try (TurnoutServer server = Servers.start(settings.data(directory))) {
            Script.run(Servers.guest(server), script);
        }
    }
}
