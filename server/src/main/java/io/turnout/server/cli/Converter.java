package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.PatternSet;
import io.turnout.server.notation.Addresses;
import io.turnout.server.notation.Quantities;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads arguments, so that a bad one is refused before anything is done. */
abstract class Converter<T> implements ITypeConverter<T> {
    abstract T parse(String text);

    @Override
    public final T convert(String text) {
        try {
            return parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** A listener's address, which is empty for {@code off}. */
    record Listen(Optional<InetSocketAddress> address) {
        /** Picocli asks, and a record's own takes a hundredth of a second to set up. */
        @Override
        public String toString() {
            return address.toString();
        }
    }

    static final class ToListen extends Converter<Listen> {
        @Override
        Listen parse(String text) {
            return new Listen(Addresses.parse(text));
        }
    }

    static final class ToPattern extends Converter<String> {
        @Override
        String parse(String text) {
            PatternSet.of(List.of(text));
            return text;
        }
    }

    /** A name or key, which AMQP carries as a short string. */
    static final class ToShortText extends Converter<String> {
        private static final int MAX_BYTES = 255;

        @Override
        String parse(String text) {
            int bytes = text.getBytes(UTF_8).length;
            if (bytes > MAX_BYTES) {
                throw new IllegalArgumentException("it has " + bytes + " bytes, and the limit is " + MAX_BYTES);
            }
            return text;
        }
    }

    static final class ToBytes extends Converter<Long> {
        @Override
        Long parse(String text) {
            return Quantities.bytes(text);
        }
    }

    static final class ToPosition extends Converter<Position> {
        @Override
        Position parse(String text) {
            return Position.parse(text);
        }
    }

    static final class ToPort extends Converter<Integer> {
        @Override
        Integer parse(String text) {
            int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
            if (port < 1 || port > 0xFFFF) {
                throw new IllegalArgumentException("'" + text + "' is not a port from 1 to 65535");
            }
            return port;
        }
    }
}
