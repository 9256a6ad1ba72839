package io.turnout.server.config;

import io.turnout.bus.config.ConfigTable;
import io.turnout.server.ServerSettings;
import io.turnout.transport.common.CertificateName;
import io.turnout.transport.common.ServerTls;
import java.nio.file.Path;
import java.util.List;

/** Reads the {@code [tls]} table, and the files that it names. */
final class TlsSection {
    private TlsSection() {}

    static void apply(ConfigTable root, ServerSettings settings) {
        root.section("tls", "certificate", "key", "client-ca", "client-certificate", "login")
                .map(TlsSection::read)
                .ifPresent(tls -> {
                    try {
                        settings.tls(tls.build());
                    } catch (IllegalArgumentException e) {
                        throw root.fault("tls", String.valueOf(e.getMessage()));
                    }
                });
    }

    private static ServerTls.Builder read(ConfigTable section) {
        ServerTls.Builder tls = ServerTls.builder(file(section, "certificate"), file(section, "key"));
        for (String key : List.of("client-certificate", "login")) {
            if (section.has(key) && !section.has("client-ca")) {
                throw section.fault(key, "this needs client-ca, the authority that clients' certificates come from");
            }
        }
        if (section.has("client-ca")) {
            tls.clientAuthority(file(section, "client-ca"));
        }
        section.value("client-certificate", need -> switch (need) {
            case "required" -> tls;
            case "optional" -> tls.clientCertificateOptional();
            default -> throw new IllegalArgumentException("expected \"required\" or \"optional\"");
        });
        section.value("login", name -> switch (name) {
            case "common-name" -> tls.loginBy(CertificateName.COMMON_NAME);
            case "distinguished-name" -> tls.loginBy(CertificateName.DISTINGUISHED_NAME);
            default -> throw new IllegalArgumentException("expected \"common-name\" or \"distinguished-name\"");
        });
        return tls;
    }

    private static Path file(ConfigTable section, String key) {
        if (section.requiredText(key).contains("-----BEGIN")) { // or "no such file" would print the key
            throw section.fault(key, "expected the path of a PEM file, not its contents");
        }
        return section.path(key).orElseThrow();
    }
}
