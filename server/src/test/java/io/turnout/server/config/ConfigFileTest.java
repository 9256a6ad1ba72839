package io.turnout.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ;dta = "x"                                       | line 2: dta: there is no such key; here the keys are data,
            [journal];;retain = "1GiB"                       | line 3: journal.retain: there is no such key
            [mqtt];listen = "0"                              | line 1: mqtt: there is no such key
            memory = "true"                                  | line 1: memory: expected true or false
            memory = true;data = "x"                         | line 1: memory: a server in memory has no journal
            journal.retain-size = "8"                        | journal.retain-size: "8" is not a size
            journal.retain-size = "1,5 GB"                   | is not a size
            journal.retain-size = "99999999999 TiB"          | is too large
            journal.retain-size = "1 KiB"                    | journal.retain-size: the journal's size limit must be
            journal.retain-age = "0s"                        | journal.retain-age: it must be above 0
            journal.record = "a.#"                           | journal.record: expected a list of strings
            amqp.listen = "127.0.0.1:99999"                  | amqp.listen: "127.0.0.1:99999" is not HOST:PORT
            stomp.default-virtual-host = "x"                 | x is not one of the virtual hosts
            virtual-hosts = ["*"]                            | line 1: virtual-hosts: a virtual host cannot be named *
            virtual-hosts = [""]                             | line 1: virtual-hosts: a virtual host's name must have
            limits.body-size = "1 TiB"                       | line 1: limits.body-size:
            [user];name = "a"                                | user: expected tables, each written [[user]]
            ;;[[user]];password = "a"                        | line 3: user.name: this key is missing
            [[user]];name = "a"                              | user.password: a user needs either this or password-hash
            [[user]];name = "a";password-hash = "AAAA"       | line 3: user.password-hash:
            [[user]];name = "a";password = "b";read = "("    | line 4: user.read: Unclosed group
            [[user]];name="a";password="b";virtual-hosts=["x"] | line 4: user.virtual-hosts: x is not in
            [[user]];name="a";password="b";[[user]];name="a" | line 5: user.name: there is already a user
            [[user]];name = "a";password = ""                | line 3: user.password: this key is missing or empty
            [[user]];name="a";password="b";certificate-only=true | user.password: a user needs either
            [[user]];name="a";password="b";tags=["admin"]    | line 4: user.tags: the tags are administrator,
            [[user]];name="a";password="b";[[user.topic]];write="" | line 4: user.topic.read: this key is missing
            [[user]];name="a";password="b";[[user.topic]];write="{user}" | line 5: user.topic.write: '{user}' is not a
            [[user]];name="a\\tb";password="b"               | line 2: user.name: a user's name must have 1 to 255
            [[user]];name="a";password="b";virtual-hosts=[];read="(" | line 5: user.read: Unclosed group
            [[user]];name="a";password="b";virtual-hosts=[];[[user.topic]];wrte="" | line 6: user.topic.wrte: there is no such
            limits.queues = "5"                              | limits.queues: expected a whole number
            limits.connections = 0                           | limits.connections: it must be above 0
            limits.channels = 70000                          | limits.channels: it must be from 1 to 65535
            limits.frame-size = "1 MiB"                      | limits.frame-size: it must be from 4096 to 131072
            [tls];certificate = "a.pem"                      | line 1: tls.key: this key is missing
            [tls];certificate="a";key="-----BEGIN PRIVATE"   | line 3: tls.key: expected the path of a PEM file
            [tls];certificate="a";key="b";login="common-name" | line 4: tls.login: this needs client-ca
            data = ""                                        | line 1: data: this key is missing or empty
            data = "a";data = "b"                            | line 2: not valid TOML
            """)
    void aFaultIsNamedWithItsKeyAndLine(String lines, String message) throws IOException {
        Path file = write(lines.replace(';', '\n'));
        assertThatThrownBy(() -> ConfigFile.read(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message);
    }

    @Test
    void aCharacterThatLooksLikeAnotherIsNamed(@TempDir Path folder) {
        Map.of(
                        "data =\u00A0'a'", "NO-BREAK SPACE",
                        "data = \u201Ca\u201D", "LEFT DOUBLE QUOTATION MARK",
                        "# old Mac\rdata = 'a'\r", "CARRIAGE RETURN")
                .forEach((line, name) -> assertThatThrownBy(
                                () -> ConfigFile.read(Files.writeString(folder.resolve("a.toml"), "\r\n" + line)))
                        .hasMessageContainingAll("line 2", name));
    }

    @Test
    void aSyntaxErrorDoesNotQuoteAPassword() throws IOException {
        Path file = write("[[user]]\nname = \"a\"\npassword = \"x\" hunter2\n");
        assertThatThrownBy(() -> ConfigFile.read(file))
                .hasMessageContaining("line 3")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFileAsWindowsSavesItIsReadOrItsEncodingIsNamed() throws IOException {
        String text = "data = 'kept' # données\r\n[journal]\r\nretain-size = \"1.5 gib\" \r\n";
        assertThat(ConfigFile.read(write("\uFEFF" + text)).describeHistory())
                .isEqualTo("journal in " + directory.resolve("kept") + " keeps up to 1.5 GiB of history");
        Path latin = Files.writeString(directory.resolve("latin.toml"), text, ISO_8859_1);
        assertThatThrownBy(() -> ConfigFile.read(latin)).hasMessageContaining("line 1: the text is not UTF-8");
    }

    @Test
    void historyIsUnboundedOnlyWhenTheFileSaysSo() throws IOException {
        assertThat(ConfigFile.read(write("")).describeHistory()).endsWith("keeps up to 8 GiB of history");
        assertThat(ConfigFile.read(write("journal.retain-size = 'unlimited'")).describeHistory())
                .endsWith("keeps all history");
    }

    private Path write(String text) throws IOException {
        return Files.writeString(directory.resolve("turnout.toml"), text);
    }
}
