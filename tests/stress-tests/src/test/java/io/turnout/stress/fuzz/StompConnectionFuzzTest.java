package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.transport.common.Protocol;
import io.turnout.transport.stomp.Stomp;
import java.util.List;

class StompConnectionFuzzTest extends ConnectionTarget {
    private static final List<String> VERSIONS = Vocabulary.words("1.2 1.1 1.0");
    private static final List<String> COMMANDS = Vocabulary.words(
            "SEND SEND SEND SEND SUBSCRIBE SUBSCRIBE SUBSCRIBE UNSUBSCRIBE ACK NACK BEGIN COMMIT ABORT DISCONNECT");
    private static final List<String> DESTINATIONS = Vocabulary.words("""
            q /queue/q /queue/q /queue/a.> /queue/* /topic/t /topic/t /topic/# /topic/> /temp-queue/x /temp-topic/%2F
            /amq/queue/q /reply-queue/x /exchange/amq.headers /exchange/amq.direct/ /topic/t,/queue/q,/temp-queue/x
            /topic/t?x-stream-offset=first /amq/queue/amq.rabbitmq.reply-to /queue/ /topic/ /exchange/""");
    private static final List<String> HEADERS = Vocabulary.words("""
            ack:client ack:client-individual transaction:0 transaction:1 persistent:true durable:true auto-delete:false
            exclusive:true requeue:false prefetch-count:1 x-queue-name:q activemq.subscriptionName:s selector:h=1
            reply-to:/temp-queue/x reply-to:/queue/q message-id:0i1 subscription:0 expiration:0 expires:1 h:1""");
    private static final List<String> IDS = Vocabulary.words("0 1 2 0i1 0c1 0i2 1c2 /temp-queue/x");

    @Override
    Protocol protocol() {
        return Stomp.protocol();
    }

    @Override
    byte[] script(Choices choices, String virtualHost) {
        StringBuilder script = new StringBuilder("CONNECT\nclient-id:c\nhost:" + virtualHost);
        script.append("\naccept-version:").append(choices.of(VERSIONS)).append("\n\n\0");
        while (choices.remain() && !choices.oneIn(16)) {
            script.append(choices.of(COMMANDS)).append("\nreceipt:r\nid:").append(spoil(choices, IDS));
            script.append("\ndestination:").append(spoil(choices, DESTINATIONS));
            while (choices.oneIn(2)) {
                script.append('\n').append(choices.oneIn(3) ? anyHeader(choices) : spoil(choices, HEADERS));
            }
            script.append("\n\n").append("b".repeat(choices.below(205))).append('\0');
        }
        return script.toString().getBytes(ISO_8859_1);
    }

    @Override
    boolean checkAnswers(byte[] answers) {
        ByteBuf in = Unpooled.wrappedBuffer(answers);
        StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
        boolean receipt = false;
        while (decoder.decode(in)) {
            StompCommand command = decoder.frame().command();
            receipt |= command == StompCommand.RECEIPT;
            if (command == StompCommand.CONNECTED) {
                decoder.version(StompVersion.newestOf(decoder.frame().text(StompHeader.VERSION)));
            } else if (command == StompCommand.ERROR) {
                assertThat(decoder.frame().text(StompHeader.MESSAGE)).isNotBlank();
                assertThat(in.readableBytes()).as("bytes after an ERROR").isZero();
            }
        }
        assertThat(answers.length == 0 || answers[answers.length - 1] == 0)
                .as("the last frame is whole")
                .isTrue();
        return receipt;
    }

    private static String anyHeader(Choices choices) {
        String name = choices.oneIn(2)
                ? choices.of(Vocabulary.ARGUMENTS)
                : choices.of(HEADERS).replaceFirst(":.*", "");
        return name + ":" + spoil(choices, Vocabulary.VALUES);
    }

    /** Returns one of the words, its bytes as characters, now and then with any bytes after it or a great many. */
    private static String spoil(Choices choices, List<String> words) {
        String word = new String(choices.of(words).getBytes(UTF_8), ISO_8859_1);
        if (!choices.oneIn(8)) {
            return word;
        }
        return word + new String(choices.bytes(8), ISO_8859_1).repeat(choices.oneIn(2) ? choices.below(256) : 1);
    }
}
