package io.turnout.bus.rmq.spi;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.io.DataOutputStream;
import java.io.IOException;

/** Properties to publish as they are, since the library's own encoder would reorder headers and change their types. */
public final class EncodedProperties extends AMQP.BasicProperties {
    private final Slice encoded;

    public EncodedProperties(Slice encoded) {
        this.encoded = encoded;
    }

    @Override
    public Frame toFrame(int channelNumber, long bodySize) throws IOException {
        Frame frame = new Frame(AMQP.FRAME_HEADER, channelNumber);
        DataOutputStream out = frame.getOutputStream();
        out.writeShort(getClassId());
        out.writeShort(0); // the weight, which is unused
        out.writeLong(bodySize);
        if (encoded.length() == 0) {
            out.writeShort(0); // no property flags
        }
        out.write(Slices.array(encoded), Slices.offset(encoded), encoded.length());
        return frame;
    }
}
