package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.broker.User;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.security.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restarts with the same or an edited {@code --definitions} file. */
class DefinitionsFileTest {
    private static final String FILE = """
            {'vhosts':[{'name':'shop'},{'name':'old'}],
             'users':[{'name':'boss','password':'boss','tags':'administrator'},
                      {'name':'ann','password':'first','tags':'management'},
                      {'name':'bob','password':'bob','tags':'management'}],
             'permissions':[{'user':'boss','vhost':'shop','configure':'.*','write':'.*','read':'.*'},
                            {'user':'ann','vhost':'shop','configure':'^a','write':'^a','read':'^a'},
                            {'user':'bob','vhost':'shop','configure':'^b','write':'^b','read':'^b'},
                            {'user':'boss','vhost':'old','configure':'.*','write':'.*','read':'.*'}],
             'topic_permissions':[{'user':'bob','vhost':'shop','exchange':'amq.topic','write':'^t','read':'^t'}],
             'exchanges':[{'vhost':'shop','name':'orders','type':'topic','durable':true}],
             'queues':[{'vhost':'shop','name':'jobs','durable':true,'arguments':{'x-message-ttl':1000}},
                       {'vhost':'shop','name':'kept','durable':true},
                       {'vhost':'shop','name':'brief','durable':false},
                       {'vhost':'old','name':'brief','durable':false}],
             'bindings':[{'vhost':'shop','source':'orders','destination':'jobs','destination_type':'queue','routing_key':'j'},
                         {'vhost':'shop','source':'orders','destination':'kept','destination_type':'queue','routing_key':'k'},
                         {'vhost':'shop','source':'orders','destination':'brief','destination_type':'queue','routing_key':'b'}]}
            """;
    private static final String CHANGES = """
            boss PUT users/ann {'password':'ann','tags':'monitoring'} -> 204
            boss PUT permissions/shop/ann {'configure':'','write':'','read':''} -> 204
            boss DELETE users/bob -> 204
            boss DELETE vhosts/old -> 204
            boss DELETE queues/shop/jobs -> 204
            boss DELETE bindings/shop/e/orders/q/kept/k -> 204
            """;
    private static final String ACCOUNTS_AS_CHANGED = """
            ann GET whoami -> 200 {'tags':['monitoring']}
            boss GET users -> 200 [{'name':'ann'},{'name':'boss'}]
            boss GET permissions/shop/ann -> 200 {'read':''}
            """;
    private static final String AS_CHANGED = ACCOUNTS_AS_CHANGED + """
            boss GET vhosts -> 200 [{'name':'/'},{'name':'shop'}]
            boss GET queues -> 200 [{'name':'brief'},{'name':'kept'}]
            boss GET exchanges/shop/orders/bindings/source -> 200 [{'destination':'brief'}]
            """;

    @TempDir
    Path directory;

    @Test
    void anUnchangedFileChangesNothing() throws IOException {
        serve(FILE, CHANGES);
        String stored = export();

        serve(FILE, AS_CHANGED);
        serve(FILE.replace("'name':'ann','password':'first'", "'password' : 'first', 'name' : 'ann'"), AS_CHANGED);

        assertThat(export()).isEqualTo(stored).doesNotContain("first");
    }

    @Test
    void anEditAppliesToItsOwnEntryAlone() throws IOException {
        serve(FILE, CHANGES);
        String edited = FILE.replace("'first','tags':'management'", "'first','tags':'policymaker'")
                .replace(
                        "'kept','durable':true}",
                        "'kept','durable':true},{'vhost':'shop','name':'new','durable':true}");

        serve(
                edited,
                AS_CHANGED
                        .replace("monitoring", "policymaker")
                        .replace("{'name':'kept'}", "{'name':'kept'},{'name':'new'}"));
        serve(edited, "boss PUT users/ann {'password':'other','tags':'monitoring'} -> 204");
        serve(edited.replace("'first'", "'ann'"), ACCOUNTS_AS_CHANGED);
    }

    @Test
    void whatAnEditBringsBackHasItsPermissionsAndBindings() throws IOException {
        serve(FILE, CHANGES);

        serve(
                FILE.replace("1000", "2000")
                        .replace("'bob','tags':'management'", "'bob','tags':'monitoring'")
                        .replace("{'name':'old'}", "{'name':'old','description':'back'}"),
                """
                bob GET whoami -> 200
                boss GET users/bob/permissions -> 200 [{'write':'^b'}]
                boss GET users/bob/topic-permissions -> 200 [{'write':'^t'}]
                boss GET bindings/shop/e/orders/q/jobs -> 200 [{'routing_key':'j'}]
                boss GET bindings/shop/e/orders/q/kept -> 200 []
                boss GET permissions/old/boss -> 200
                boss GET queues/old -> 200 [{'name':'brief'}]
                """);
    }

    @Test
    void anEditThatNeedsSomethingDeletedIsLeftOutWithAWarning() throws IOException {
        serve(FILE, CHANGES);

        try (Logs logs = new Logs()) {
            serve(
                    FILE.replace("^b", ".*").replace("'j'", "'#'").replace("'old','name':'brief'", "'old','name':'q'"),
                    AS_CHANGED);
            assertThat(logs.text())
                    .contains("a permission of 'bob'", "to 'jobs' is left out", "the queue 'q' is left out");
        }
    }

    @Test
    void aRefusedEditIsNamedByItsPlaceAndIsNotTakenAsImported() throws IOException {
        serve(FILE, CHANGES);
        String broken =
                FILE.replace("'destination':'brief'", "'destination':'none'").replace("1000", "2000");

        assertThatThrownBy(() -> serve(broken, "")).hasMessageContaining("bindings[2]");
        serve(FILE.replace("1000", "2000"), "boss GET queues/shop/jobs -> 200");
    }

    @Test
    void aUserWhomTheConfigHidForAWhileIsAsBefore() throws IOException {
        serve(FILE, CHANGES);

        serve(
                new ServerSettings().user(User.of("ann", "ann").withTags(Set.of(User.MANAGEMENT))),
                FILE,
                "ann GET whoami -> 200 {'tags':['management']}");
        serve(FILE, AS_CHANGED);
    }

    @Test
    void accountsThatWereStoredWithoutFingerprintsStayAsTheyAre() throws IOException {
        serve(FILE, CHANGES);
        forgetFingerprints();

        try (Logs logs = new Logs()) {
            serve(FILE, ACCOUNTS_AS_CHANGED + "boss GET queues/shop/jobs -> 200");
            assertThat(logs.text()).contains("no record of their last import");
        }
        serve(FILE.replace("^a", "^c"), "boss GET permissions/shop/ann -> 200 {'read':'^c'}");
    }

    @Test
    void suchAccountsTakeAllOfAFileThatTheyNeverHad() throws IOException {
        serve("{'users':[{'name':'eve','password':'eve','tags':''}]}", "");
        forgetFingerprints();

        serve(FILE, "boss GET users -> 200 [{'name':'ann'},{'name':'bob'},{'name':'boss'},{'name':'eve'}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann {'password':'x','tags':''}", "guest {'password':'guest','tags':'administrator'}"})
    void aFirstFileGivesItsUsersThoughItsQueueIsThere(String storedUser) throws IOException {
        serve(
                "{'queues':[]}",
                "guest PUT queues/%2f/q {'durable':true} -> 201\nguest PUT users/" + storedUser
                        + (storedUser.startsWith("guest") ? " -> 204" : " -> 201"));
        forgetFingerprints();

        serve("""
                {'users':[{'name':'boss','password':'boss','tags':'administrator'},
                          {'name':'ann','password':'ann','tags':'management'}],
                 'queues':[{'vhost':'/','name':'q','durable':true}]}
                """, "boss GET whoami -> 200\nann GET whoami -> 200");
    }

    @Test
    void whatEndedByItselfIsDeclaredAgainWithItsBindings() throws IOException {
        String file = """
                {'exchanges':[{'vhost':'/','name':'x','type':'topic','durable':true,'auto_delete':true}],
                 'queues':[{'vhost':'/','name':'idle','durable':true,'arguments':{'x-expires':600000}}],
                 'bindings':[{'vhost':'/','source':'x','destination':'idle','destination_type':'queue','routing_key':'k'}]}
                """;
        // A start cannot tell this from an expiry.
        serve(file, "guest DELETE queues/%2f/idle -> 204\nguest GET exchanges/%2f/x -> 404");

        serve(file, "guest GET bindings/%2f/e/x/q/idle -> 200 [{'routing_key':'k'}]");
    }

    private void forgetFingerprints() throws IOException {
        ObjectNode stored = (ObjectNode) Api.parse(export());
        stored.remove("imported");
        Files.writeString(accounts(), stored.toString());
        Files.deleteIfExists(accounts().resolveSibling("imported-topology.json"));
    }

    private String export() throws IOException {
        return Servers.stored(directory.resolve("data")).export();
    }

    private Path accounts() {
        return directory.resolve("data/accounts.json");
    }

    private void serve(String definitions, String script) throws IOException {
        serve(new ServerSettings(), definitions, script);
    }

    private void serve(ServerSettings settings, String definitions, String script) throws IOException {
        Path file = Files.writeString(directory.resolve("definitions.json"), Api.quoted(definitions));
        try (TurnoutServer server =
                Servers.start(settings.data(directory.resolve("data")).definitions(file))) {
            Script.run(Servers.guest(server), script);
        }
    }
}
