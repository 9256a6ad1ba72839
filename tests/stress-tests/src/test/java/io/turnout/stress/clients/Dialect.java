package io.turnout.stress.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import io.turnout.stress.AmqpScript;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The few things that these tests say and hear, in each protocol. Keys are those of {@code amq.topic}. */
enum Dialect {
    AMQP {
        @Override
        byte[] login() {
            return new AmqpScript().logIn("/").bytes();
        }

        @Override
        byte[] subscription(String pattern, boolean acknowledges) {
            return new AmqpScript()
                    .add(new AMQImpl.Queue.Declare(0, "", false, false, true, true, false, null))
                    .add(new AMQImpl.Queue.Bind(0, "", "amq.topic", pattern, false, null))
                    .add(new AMQImpl.Basic.Consume(0, "", "", false, !acknowledges, false, false, null))
                    .bytes();
        }

        @Override
        byte[] publication(String key, byte[] body) {
            return new AmqpScript().publish("amq.topic", key, false, body).bytes();
        }

        @Override
        void awaitSubscribed(DataInputStream in) throws IOException {
            await(in, AMQImpl.Basic.ConsumeOk.class);
        }

        @Override
        byte[] readBody(DataInputStream in) throws IOException {
            return await(in, AMQImpl.Basic.Deliver.class).getContentBody();
        }
    },

    STOMP {
        @Override
        byte[] login() {
            return "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest\n\n\0".getBytes(UTF_8);
        }

        @Override
        byte[] subscription(String pattern, boolean acknowledges) {
            String ack = acknowledges ? "client" : "auto";
            return ("SUBSCRIBE\nid:s\nreceipt:r\nack:" + ack + "\ndestination:/topic/" + pattern + "\n\n\0")
                    .getBytes(UTF_8);
        }

        @Override
        byte[] publication(String key, byte[] body) {
            String head = "SEND\ndestination:/topic/" + key + "\ncontent-length:" + body.length + "\n\n";
            return join(head.getBytes(UTF_8), body, new byte[1]);
        }

        @Override
        void awaitSubscribed(DataInputStream in) throws IOException {
            awaitFrame(in, "RECEIPT");
        }

        @Override
        byte[] readBody(DataInputStream in) throws IOException {
            return awaitFrame(in, "MESSAGE");
        }
    };

    abstract byte[] login();

    abstract byte[] subscription(String pattern, boolean acknowledges);

    abstract byte[] publication(String key, byte[] body);

    abstract void awaitSubscribed(DataInputStream in) throws IOException;

    abstract byte[] readBody(DataInputStream in) throws IOException;

    /** Takes the protocols in turn. */
    static Dialect number(int index) {
        return values()[index % values().length];
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(part);
        }
        return all.toByteArray();
    }

    /** Reads AMQP methods up to one of this type. */
    static AMQCommand await(DataInputStream in, Class<?> type) throws IOException {
        while (true) {
            AMQCommand command = new AMQCommand();
            Frame frame;
            do {
                frame = Frame.readFrom(in, () -> Integer.MAX_VALUE);
                if (frame == null) {
                    throw new IOException("no " + type.getSimpleName() + " came in time");
                }
            } while (!command.handleFrame(frame));
            if (type.isInstance(command.getMethod())) {
                return command;
            }
            if (command.getMethod().protocolMethodName().endsWith(".close")) {
                throw new IOException("refused: " + command.getMethod());
            }
        }
    }

    /** Reads STOMP frames up to one with this command, and returns its body. */
    static byte[] awaitFrame(DataInputStream in, String wanted) throws IOException {
        while (true) {
            String command = readLine(in);
            Map<String, String> headers = new HashMap<>();
            for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
                headers.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 1));
            }
            byte[] body = new byte[Integer.parseInt(headers.getOrDefault("content-length", "0"))];
            in.readFully(body);
            if (in.readByte() != 0 || command.equals("ERROR")) {
                throw new IOException("refused or malformed: " + command + headers);
            }
            if (command.equals(wanted)) {
                return body;
            }
        }
    }

    private static String readLine(DataInputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.toString();
    }
}
