package io.turnout.broker.internal.model;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;

/** The refusal of one optional argument. */
final class InvalidArgumentException extends BrokerException {
    private static final long serialVersionUID = 1;

    final String argument;

    InvalidArgumentException(String argument, String subject, String why) {
        super(ReplyCode.PRECONDITION_FAILED, "invalid arg '" + argument + "' for " + subject + ": " + why);
        this.argument = argument;
    }
}
