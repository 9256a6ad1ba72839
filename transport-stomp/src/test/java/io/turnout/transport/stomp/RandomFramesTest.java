package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.codec.stomp.StompCommand;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever a client asks for, it gets a receipt or an ERROR: no frame ends in an internal error. */
class RandomFramesTest extends ServerFixture {
    private static final List<String> COMMANDS =
            words("SEND SEND SEND SUBSCRIBE SUBSCRIBE SUBSCRIBE UNSUBSCRIBE ACK NACK BEGIN COMMIT ABORT");
    private static final List<String> DESTINATIONS = words("""
            q /queue/q /queue/a.> /queue/# /topic/t /topic/# /temp-queue/x /temp-topic/%2F /amq/queue/q /reply-queue/x
            /exchange/amq.headers /exchange/amq.direct/ /topic/t,/queue/q,/temp-queue/x /topic/t, /queue/q,/topic/ amq.x
            amq.rabbitmq.reply-to /amq/queue/amq.rabbitmq.reply-to /topic/t?x-stream-offset= ?x-stream-offset=first
            """ + "/temp-queue/" + "n".repeat(256));
    private static final List<String> NAMES = words("""
            ack transaction reply-to persistent priority expires expiration timestamp durable auto-delete exclusive
            selector prefetch-count x-priority x-queue-name x-stream-offset x-message-ttl x-max-length x-max-priority
            x-expires x-overflow x-queue-type x-max-age x-dead-letter-exchange x-dead-letter-routing-key requeue CC
            x-single-active-consumer activemq.subscriptionName x-delivery-limit
            """);
    private static final List<String> VALUES = words("""
             true true false false client 0 1 1 2 -1 0i1 1c2 999999999999999999 stream quorum first q /temp-queue/x \\n 😀
            /queue/ amq.rabbitmq.reply-to
            """ + "v".repeat(300));

    private final Random random = new Random(8);

    @Test
    void everyFrameIsAnswered() throws IOException {
        int receipts = 0;
        for (int connection = 0; connection < 1500; connection++) {
            try (Peer peer = client("accept-version:1.2", "client-id:c")) {
                while (peer.raw(randomFrame()).nextReply().command() == StompCommand.RECEIPT) {
                    receipts++;
                }
            }
        }
        assertThat(receipts).isGreaterThan(300);
    }

    private String randomFrame() {
        StringBuilder frame = new StringBuilder(pick(COMMANDS)).append("\nreceipt:r\ndestination:");
        frame.append(pick(DESTINATIONS)).append("\nid:").append(pick(VALUES));
        for (int count = random.nextInt(3); count > 0; count--) {
            frame.append('\n').append(pick(NAMES)).append(':').append(pick(VALUES));
        }
        return frame.append("\n\n\0").toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s", -1));
    }
}
