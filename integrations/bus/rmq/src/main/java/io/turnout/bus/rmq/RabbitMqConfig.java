package io.turnout.bus.rmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.config.ConfigTable;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.vip.PlatformConfig;
import java.io.StringReader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** VOLTTRON's {@code rabbitmq_config.yml}, and the certificates beside it. */
final class RabbitMqConfig {
    private final PlatformConfig platform;
    private final ConfigTable values;

    RabbitMqConfig(PlatformConfig platform) {
        this.platform = platform;
        Path file = platform.home().resolve("rabbitmq_config.yml");
        if (!Files.exists(file)) {
            throw new BusException("the rmq bus needs an amqp:// or amqps:// vip-address, or the file " + file);
        }
        values = read(file);
    }

    /** Takes each value as it is written, so that a password such as 0123 does not become a number. */
    private static ConfigTable read(Path file) {
        ConfigTable table = new ConfigTable(file, BusException::new);
        Node document;
        try {
            LoaderOptions options = new LoaderOptions();
            options.setMergeOnCompose(true);
            document = new Yaml(options).compose(new StringReader(TextFiles.read(file)));
        } catch (MarkedYAMLException e) { // its message quotes the line, which may hold the password
            throw table.fault(e.getProblemMark().getLine() + 1, e.getProblem());
        } catch (YAMLException e) {
            throw Failures.of(file.toString(), e);
        }
        if (document instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                Node value = entry.getValueNode();
                if (entry.getKeyNode() instanceof ScalarNode key
                        && !value.getTag().equals(Tag.NULL)) {
                    table.add(
                            key.getValue(),
                            key.getStartMark().getLine() + 1,
                            value instanceof ScalarNode text ? text.getValue() : value);
                }
            }
        } else if (document != null && !document.getTag().equals(Tag.NULL)) {
            throw new BusException(file + " must hold lines of the form 'name: value'");
        }
        return table;
    }

    BusSettings settings(String identity) {
        boolean secure = values.value("ssl", ConfigTable::parseBoolean).orElse(platform.authenticates());
        int port = values.value(secure ? "amqp-port-ssl" : "amqp-port", RabbitMqConfig::port)
                .orElse(secure ? 5671 : 5672);
        String virtualHost =
                URLEncoder.encode(text("virtual-host", "volttron"), UTF_8).replace("+", "%20");
        BusSettings settings = BusSettings.of(
                (secure ? "amqps://" : "amqp://") + text("host", "localhost") + ":" + port + "/" + virtualHost);
        if (secure) {
            return settings.withTls(tls(platform.instance() + "." + identity));
        }
        String user = platform.instance() + (platform.authenticates() ? "." + Vip.ROUTER : "-admin");
        return settings.withLogin(text("user", user), text("pass", ""));
    }

    private SSLContext tls(String name) {
        Path certificates = platform.home().resolve("certificates");
        try {
            return ((JdkSslContext) SslContextBuilder.forClient()
                            .sslProvider(SslProvider.JDK)
                            .trustManager(certificates
                                    .resolve("certs/" + platform.instance() + "-trusted-cas.crt")
                                    .toFile())
                            .keyManager(
                                    certificates
                                            .resolve("certs/" + name + ".crt")
                                            .toFile(),
                                    certificates
                                            .resolve("private/" + name + ".pem")
                                            .toFile())
                            .build())
                    .context();
        } catch (SSLException | IllegalArgumentException e) {
            throw Failures.of("cannot use the PEM certificates and PKCS #8 key of " + name, e);
        }
    }

    private static int port(String text) {
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 65535) {
            throw new IllegalArgumentException("expected a port from 1 to 65535");
        }
        return Integer.parseInt(text);
    }

    private String text(String name, String ifAbsent) {
        return values.text(name).orElse(ifAbsent);
    }
}
