package io.turnout.server.cli;

import io.turnout.management.accounts.StoredAccounts;
import io.turnout.server.ServerSettings;
import io.turnout.server.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of {@code serve} that locate a server's users. */
final class DataOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The server's data directory. Default: turnout-data")
    @Nullable
    Path data;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The server's TOML file, for its data directory, users and virtual hosts.")
    @Nullable
    Path config;

    StoredAccounts accounts() throws IOException {
        ServerSettings settings = config == null ? new ServerSettings() : ConfigFile.read(config);
        if (data != null) {
            settings.data(data);
        }
        Path directory = settings.dataDirectory()
                .orElseThrow(() -> new IOException("a server in memory stores no users; list them in its config file"));
        return new StoredAccounts(directory, settings.roster());
    }
}
