package io.turnout.bus.rmq;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.FrameHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandler;
import com.rabbitmq.client.impl.SocketFrameHandlerFactory;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Makes connections that pass each frame they read through {@link RmqProperties#wrap}. */
final class WrappingFactory extends ConnectionFactory {
    private final int maxBodyBytes;

    WrappingFactory(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
        setMaxInboundMessageBodySize(maxBodyBytes);
    }

    @Override
    protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
        return new SocketFrameHandlerFactory(
                getConnectionTimeout(), getSocketFactory(), getSocketConfigurator(), isSSL()) {
            @Override
            public FrameHandler create(Socket socket) throws IOException {
                return new WrappingHandler(socket, maxBodyBytes);
            }
        };
    }

    private static final class WrappingHandler extends SocketFrameHandler {
        WrappingHandler(Socket socket, int maxFrameBytes) throws IOException {
            super(socket, null, maxFrameBytes);
        }

        /** Returns null after a time-out, on which the library counts missed heartbeats. */
        @Override
        public @Nullable Frame readFrame() throws IOException {
            Frame frame = super.readFrame();
            return frame == null ? null : RmqProperties.wrap(frame);
        }
    }
}
