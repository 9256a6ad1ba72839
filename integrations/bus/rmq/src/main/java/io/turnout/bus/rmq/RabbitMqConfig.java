package io.turnout.bus.rmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.vip.PlatformConfig;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** VOLTTRON's {@code rabbitmq_config.yml}, and the certificates beside it. */
final class RabbitMqConfig {
    private final PlatformConfig platform;
    private final Path file;
    private final Map<?, ?> values;

    RabbitMqConfig(PlatformConfig platform) {
        this.platform = platform;
        file = platform.home().resolve("rabbitmq_config.yml");
        if (!Files.exists(file)) {
            throw new BusException("the rmq bus needs an amqp:// or amqps:// vip-address, or the file " + file);
        }
        Object document;
        try {
            document = new Yaml(new SafeConstructor(new LoaderOptions())).load(TextFiles.read(file));
        } catch (MarkedYAMLException e) { // its message quotes the line, which may hold the password
            throw new BusException(file + ", line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
        } catch (YAMLException e) {
            throw Failures.of(file.toString(), e);
        }
        if (document != null && !(document instanceof Map)) {
            throw new BusException(file + " must hold lines of the form 'name: value'");
        }
        values = document == null ? Map.of() : (Map<?, ?>) document;
    }

    BusSettings settings(String identity) {
        String ssl = text("ssl", Boolean.toString(platform.authenticates())).toLowerCase(Locale.ROOT);
        if (!ssl.equals("true") && !ssl.equals("false")) {
            throw new BusException(file + ": ssl must be true or false, not '" + ssl + "'");
        }
        boolean secure = ssl.equals("true");
        String port = secure ? text("amqp-port-ssl", "5671") : text("amqp-port", "5672");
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

    private String text(String name, String ifAbsent) {
        return Objects.toString(values.get(name), ifAbsent);
    }
}
