package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.api.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Watches a server's system calls from start to stop, so that a library's call out or a name lookup shows too. */
@Tag("interop")
@EnabledOnOs(OS.LINUX)
class CallsOutTest {
    @Test
    void aServerNamesNoAddressButThoseOfItsListenersOnLoopback(@TempDir Path directory) throws Exception {
        Path trace = directory.resolve("trace");
        List<Object> strace = List.of(
                "strace",
                "--follow-forks",
                "--seccomp-bpf",
                "--trace=bind,connect,sendto,sendmsg,sendmmsg",
                "--inject=connect:error=ENETUNREACH",
                "--output=" + trace);
        Object[] serve = {"serve", "--data", directory.resolve("data"), "--amqp=0", "--stomp=0", "--http=0"};

        try (Served server = new Served(Served.turnout(strace, List.of(), serve))) {
            try (Load load = new Load(server, new Audit())) {
                load.awaitConfirms(100);
            }
            Api api = Api.guest(server.port("http"));
            for (String path :
                    List.of("/", "/health", "/metrics", "/api/nodes", "/api/connections", "/api/definitions")) {
                assertThat(api.page(path).statusCode()).as(path).isEqualTo(200);
            }
            server.program().process().children().forEach(ProcessHandle::destroy);
            server.program().output();
        }

        // Beside the three listeners, a socket may be bound to ::1 to find out whether there is IPv6.
        assertThat(Files.readAllLines(trace))
                .filteredOn(call -> call.contains("sa_family=AF_INET"))
                .allMatch(call -> call.contains(" bind("))
                .filteredOn(call -> !call.contains("\"::1\""))
                .allMatch(call -> call.contains("127.0.0.1\""))
                .hasSize(3);
    }
}
