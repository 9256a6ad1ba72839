package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.broker.User;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionsTest {
    private static final String SOUND = """
            'vhosts':[{'name':'shop'}],
            'users':[{'name':'till','password':'till','tags':['administrator']}],
            'exchanges':[{'vhost':'/','name':'orders','type':'topic'}],
            'queues':[{'vhost':'/','name':'þ'},{'vhost':'shop','name':'jobs'}]
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileSavedOnWindowsIsReadAndItsUsersReplaceGuest(Charset encoding) throws IOException {
        String text = "\uFEFF{" + Api.quoted(SOUND).replace("\n", "\r\n") + "}";
        Path file = Files.writeString(directory.resolve("definitions.json"), text, encoding);

        try (TurnoutServer server =
                Servers.start(new ServerSettings().inMemory().definitions(file))) {
            Script.run(Servers.guest(server), """
                    till GET queues -> 200 [{'vhost':'/','name':'þ'},{'vhost':'shop','name':'jobs'}]
                    GET whoami -> 401
                    """);
        }
    }

    @Test
    void aFaultInTheFileStopsTheStart() throws IOException {
        Path file = Files.writeString(directory.resolve("definitions.json"), "{\n\"queues\": [,]}");

        assertThatThrownBy(() -> Servers.start(new ServerSettings().inMemory().definitions(file)))
                .hasMessageStartingWith(file + ": not valid JSON at line 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'policies':[{'name':'ha'}]                            | policies: Turnout has none of these, so remove 'ha'
            'parameters':[{'component':'shovel','name':'move'}]   | remove shovel 'move'
            'binding':[]                                          | binding: there is no such section
            'queues':[]                                           | Duplicate field 'queues'
            'permissions':[{'user':'nobody','vhost':'/'}]         | permissions[0].user: there is no user 'nobody'
            'permissions':[{'user':'till','vhost':'/','configure':'('}] | permissions[0].configure: Unclosed group
            'bindings':[{'vhost':'/','source':'orders','destination':'none','destination_type':'queue'}] | bindings[0]: NOT_FOUND
            'bindings':[{'vhost':'/','source':'orders','destination':'þ','destination_type':'queue','routing-key':'a'}] | bindings[0].routing-key
            """)
    void aRefusedImportNamesItsCauseAndChangesNothing(String fault, String cause) {
        try (TurnoutServer server = Servers.inMemory()) {
            Api api = Servers.guest(server);
            JsonNode before = api.get("definitions");

            HttpResponse<String> answer = api.send("POST", "definitions", "{" + SOUND + "," + fault + "}");

            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(answer.body()).contains(cause);
            assertThat(api.get("definitions")).isEqualTo(before);
        }
    }

    @Test
    void whatHasNoEffectIsAWarning() {
        try (TurnoutServer server =
                Servers.start(new ServerSettings().inMemory().user(User.guest()))) {
            String answer = Servers.guest(server).call("POST", "definitions", """
                    {'users':[{'name':'guest','tags':''},{'name':'proxy','tags':'impersonator'}],
                     'queues':[{'vhost':'/','name':'amq.gen-1'}],
                     'bindings':[{'vhost':'/','source':'amq.topic','destination':'amq.gen-1','destination_type':'queue'}]}
                    """);

            assertThat(answer)
                    .contains(
                            "'guest' stays",
                            "'amq.gen-1' is left out",
                            "'impersonator' gives the user 'proxy' no rights");
            Script.run(Servers.guest(server), "GET bindings -> 200 []");
        }
    }

    @Test
    void oneVirtualHostsTopologyMovesToAnotherAndAnImportCanBeRepeated() {
        try (TurnoutServer server = Servers.inMemory()) {
            Api api = Servers.guest(server);
            api.call("POST", "definitions", "{" + SOUND + "}");
            api.call("POST", "definitions", "{" + SOUND + "}");
            api.call("PUT", "vhosts/copy", "");

            api.call("POST", "definitions/copy", api.call("GET", "definitions/shop", ""));

            Script.run(api, "GET queues/copy -> 200 [{'name':'jobs'}]");
        }
    }
}
