package io.turnout.stress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import io.turnout.stress.AmqpScript;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.Protocol;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;

class AmqpConnectionFuzzTest extends ConnectionTarget {
    @Override
    Protocol protocol() {
        return Amqp.protocol();
    }

    @Override
    byte[] script(Choices choices, String virtualHost) {
        AmqpRequests requests = new AmqpRequests(choices);
        AmqpScript script = new AmqpScript().logIn(virtualHost).add(requests.declaration());
        while (choices.remain() && !choices.oneIn(32)) {
            switch (choices.below(16)) {
                case 0, 1, 2, 3 ->
                    script.add(requests.publication()).content(requests.properties(), new byte[choices.below(210)]);
                case 4 -> script.on(choices.below(8)).add(new AMQImpl.Channel.Open(""));
                case 5 -> script.on(1);
                default -> script.add(requests.method());
            }
        }
        byte[] bytes = script.bytes();
        while (choices.oneIn(4)) { // spoils a run of any part but the protocol header
            int from = Long.BYTES + choices.below(bytes.length - Long.BYTES);
            int to = Math.min(bytes.length, from + (choices.oneIn(4) ? choices.below(200) : 1));
            Arrays.fill(bytes, from, to, (byte) choices.below(256));
        }
        return bytes;
    }

    @Override
    boolean checkAnswers(byte[] answers) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(answers));
        boolean declared = false;
        while (in.available() > 0) {
            AMQCommand command = new AMQCommand();
            Frame frame;
            do {
                frame = Frame.readFrom(in, () -> Integer.MAX_VALUE);
            } while (!command.handleFrame(frame));
            declared |= command.getMethod() instanceof AMQP.Queue.DeclareOk;
            if (command.getMethod() instanceof AMQP.Connection.Close close) {
                assertThat(close.getReplyCode()).as(close.getReplyText()).isNotEqualTo(AMQP.INTERNAL_ERROR);
            }
        }
        return declared;
    }
}
